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
        - {match: [{uri: {regex: .*/b}, headers: {x-team: {}}}], rewrite: {uri: /a}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /}, ignoreUriCase: true}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}, ignoreUriCase: true, headers: {x-team: {regex: red|blue}}, queryParams: {v: {exact: '1'}}}, {uri: {prefix: /b}, queryParams: {v: {exact: '1'}}}], rewrite: {uri: /b/}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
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
        - {to: [{operation: {notHosts: [API.production:*]}}, {operation: {methods: [POST]}}]}
        - {when: [{key: 'request.auth.claims[sub]', values: [alice]}]}
        - {from: [{source: {notRequestPrincipals: ['*'], notPrincipals: ['*/sa/web', '*']}}], to: [{operation: {methods: [GET]}}, {operation: {notHosts: [api.*]}}]}
        - {from: [{source: {namespaces: [production, istio-*]}}], to: [{operation: {hosts: ['*.internal']}}]}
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
        - {to: [{operation: {paths: [/, /a]}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}, {source: {notNamespaces: [istio-ingress]}}], to: [{operation: {ports: ['9092'], methods: [DELETE]}}, {operation: {notPaths: [/a/*, '/b/{*}']}}]}
        - {to: [{operation: {notPaths: [/a*, '*/b']}}, {operation: {methods: [POST, DELETE]}}]}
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
        - {from: [{source: {namespaces: [production]}}], to: [{operation: {notPorts: ['80'], methods: [DELETE, GET]}}, {operation: {hosts: [API.production:*, '*.internal']}}]}
exchanges:
  - request: {url: http://api.example.internal/?x=1&v=1, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/a/?v=2}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/?v=2, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/a/b/c, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production/%61/b, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/b/a, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /b/a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production:81/a%2Fb}
    outcomes: [{status: 200, reached: production/api:9092, path: /a%2Fb, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, method: POST, url: http://api.production.svc.cluster.local/, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /}]
  - request: {method: DELETE, url: http://api.example.internal/a/, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: POST, url: http://api.example.internal/b/../a?x=1&v=1, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/?v=%31}
    outcomes: [{status: 200, reached: production/api:9090, path: /?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/b/1, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production:81/a, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production.svc.cluster.local/b/../a?v=2, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?v=2}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a/b/c, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/a%2Fb}
    outcomes: [{status: 200, reached: production/api:9092, path: /a%2Fb, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/a/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production:81/b/1}
    outcomes: [{status: 200, reached: production/api:9092, path: /b/1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/b/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /b/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/a/b/c, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a/?v=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/?v=1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/%61/b, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
