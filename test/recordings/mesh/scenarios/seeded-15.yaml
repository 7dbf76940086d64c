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
        - {match: [{uri: {prefix: /a/b}, method: {exact: GET}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /a.*}, queryParams: {v: {exact: '1'}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {regex: .*/b}, method: {exact: POST}}, {uri: {prefix: /a/}, headers: {x-team: {prefix: bl}}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: '/[ab]'}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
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
      selector:
        matchLabels: {app: api}
      action: ALLOW
      rules:
        - {from: [{source: {notNamespaces: [jobs]}}], to: [{operation: {ports: ['9092']}}], when: [{key: request.auth.audiences, values: [billing]}]}
        - {from: [{source: {notPrincipals: ['*', cluster.local/ns/istio-ingress/sa/istio-ingressgateway], requestPrincipals: ['*']}}, {source: {namespaces: ['*', istio-*], principals: ['*']}}], to: [{operation: {paths: [/]}}], when: [{key: source.principal, values: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway, cluster.local/ns/jobs/sa/report]}]}
        - {from: [{source: {principals: ['*/sa/web']}}], to: [{operation: {ports: ['80', '9092'], methods: [GET, POST]}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: allow-more
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: ALLOW
      rules:
        - {from: [{source: {namespaces: [production]}}, {source: {requestPrincipals: ['*'], namespaces: ['*']}}], to: [{operation: {notPorts: ['9090']}}], when: [{key: source.namespace, values: [production, jobs]}]}
        - {to: [{operation: {notMethods: [DELETE, GET], ports: ['9092', '9090']}}]}
exchanges:
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, method: POST, url: http://api.production/b/../a, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/production/sa/web}]
  - request: {url: http://api.example.internal/A, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/a/b/c, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/../a?v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/b/1?v=2, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api.production:81/a%2Fb}
    outcomes: [{status: 200, reached: production/api:9092, path: /a%2Fb, principal: cluster.local/ns/production/sa/web}]
  - request: {from: jobs/report, url: http://api.production/b, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/?v=%31}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production:81/b/../a}
    outcomes: [{status: 200, reached: production/api:9092, path: /a, principal: cluster.local/ns/production/sa/web}]
  - request: {method: DELETE, url: http://api.example.internal/%61/b?v=1, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a/b?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/b/../a?v=%31}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/b, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: POST, url: http://api.example.internal/A, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /A, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production:81/a, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production/a?v=1, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?v=1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/a/?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/%61/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/b/a?x=1&v=1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production/%61/b, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b}]
  - request: {from: production/web, method: DELETE, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
