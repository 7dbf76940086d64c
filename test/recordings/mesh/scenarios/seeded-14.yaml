# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Random routes, policies and requests
manifests:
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
        - {match: [{uri: {regex: .*/b}, method: {exact: GET}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /}, headers: {x-team: {exact: blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /b}}, {uri: {exact: /b}, queryParams: {v: {exact: '1'}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /a.*}, method: {exact: DELETE}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
      name: allow-more
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: ALLOW
      rules:
        - {from: [{source: {notNamespaces: [production]}}], to: [{operation: {hosts: [API.production:*]}}], when: [{key: request.auth.audiences, values: [api]}]}
        - {to: [{operation: {methods: [DELETE], hosts: [API.production:*, api.*]}}, {operation: {hosts: ['*.internal', api.example.internal]}}]}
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
        - {to: [{operation: {ports: ['9092']}}], when: [{key: destination.port, values: ['9090']}]}
exchanges:
  - request: {method: POST, url: http://api.example.internal/a/b/c}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production/a/b, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production/a/b/c}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.production:81/a/b?v=2}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/%61/b, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, method: POST, url: http://api.production.svc.cluster.local/a/, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/?v=2}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production:81/a/, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: DELETE, url: http://api.production/a/b/c}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/ab?v=1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/1}
    outcomes: [{status: 200, reached: production/api:9090, path: /b/1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/a%2Fb?v=%31, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{failure: closed}]
  - request: {method: DELETE, url: http://api.example.internal/A}
    outcomes: [{status: 200, reached: production/api:9090, path: /A, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/?v=1, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/b/1, headers: {x-team: black}}
    outcomes: [{failure: closed}]
  - request: {from: production/web, method: POST, url: http://api.production.svc.cluster.local/a/b/c?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/?v=2, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/a/b?v=2, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
