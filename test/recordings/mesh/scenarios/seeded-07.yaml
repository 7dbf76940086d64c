# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Random routes, policies and requests
manifests:
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: default
      namespace: istio-system
    spec:
      mtls:
        mode: PERMISSIVE
  - apiVersion: v1
    kind: Service
    metadata:
      name: edge
      namespace: istio-ingress
    spec:
      type: LoadBalancer
      loadBalancerSourceRanges:
        - 10.0.0.0/8
      selector:
        istio: ingressgateway
      ports:
        - {name: http, port: 80}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: edge
      namespace: istio-ingress
    spec:
      selector:
        istio: ingressgateway
      servers:
        - {port: {number: 80, name: http, protocol: HTTP}, hosts: ['*']}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: routes
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - api.example.internal
      http:
        - {match: [{uri: {exact: /a/b}, ignoreUriCase: true}, {uri: {exact: /b}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}, headers: {x-team: {regex: red|blue}}}, {uri: {regex: /b/\d+}, headers: {x-team: {}}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {regex: .*/b}, ignoreUriCase: true}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /a/b}}, {uri: {prefix: /b}, queryParams: {v: {exact: '1'}}}], rewrite: {uri: /b/}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}, ignoreUriCase: true, withoutHeaders: {x-team: {prefix: bl}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: tokens
      namespace: production
    spec:
      jwtRules:
        - {issuer: https://login.lab.test/, jwksUri: https://login.lab.test/keys}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: allow
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {to: [{operation: {notHosts: [API.production:*, api.production]}}, {operation: {notMethods: [POST], ports: ['9094']}}]}
        - {from: [{source: {namespaces: [istio-ingress], principals: [cluster.local/ns/jobs/sa/report, '*/sa/web']}}], to: [{operation: {paths: [/b*]}}]}
        - {from: [{source: {requestPrincipals: ['*/bob', https://login.lab.test//alice]}}]}
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice]}}], when: [{key: request.auth.audiences, values: [billing]}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: deny
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: DENY
      rules:
        - {to: [{operation: {paths: ['/b/{*}'], methods: [DELETE]}}]}
exchanges:
  - request: {from: production/web, method: POST, url: http://api.production/%61/b}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/ab?v=%31, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /ab?v=%31}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/a, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a}]
  - request: {from: jobs/report, url: http://api.production/, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/1?v=2, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a/1?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production:81/a/b?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/a%2Fb, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production/a%2Fb?v=2, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%2Fb?v=2, principal: cluster.local/ns/production/sa/web}]
  - request: {url: http://api.example.internal/%61/b, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://api.example.internal/a%2Fb?x=1&v=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /a%2Fb?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, method: POST, url: http://api.production/b, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: DELETE, url: http://api.production/b/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/a/, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/?v=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/a/b/c, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/production/sa/web}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal/%61/b?x=1&v=1, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/b?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {from: legacy/cron, url: http://api.production:81/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: DELETE, url: http://api.production.svc.cluster.local/a/b?v=1, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b?v=1, principal: cluster.local/ns/production/sa/web}]
  - request: {method: POST, url: http://api.example.internal/ab, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /ab, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production:81/a%2Fb, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/jobs/sa/report}]
