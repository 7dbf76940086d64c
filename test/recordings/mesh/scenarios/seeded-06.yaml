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
        - {match: [{uri: {regex: .*/b}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /a/b}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /}}, {uri: {exact: /a/b}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}, {uri: {prefix: /a}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: tokens
      namespace: production
    spec:
      jwtRules:
        - {issuer: https://login.lab.test/, jwksUri: https://login.lab.test/keys}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: api
      namespace: production
    spec:
      hosts:
        - api.production.svc.cluster.local
      http:
        - {match: [{uri: {regex: .*/b}, method: {exact: GET}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, withoutHeaders: {x-team: {regex: red|blue}}}, {uri: {regex: .*/b}, ignoreUriCase: true, method: {exact: DELETE}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a/b}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, headers: {x-team: {regex: red|blue}}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {to: [{operation: {hosts: [api.example.internal, '*.internal'], notPaths: ['/a/{**}']}}, {operation: {notMethods: [GET, POST]}}], when: [{key: source.namespace, values: [istio-ingress]}]}
        - {to: [{operation: {methods: [DELETE]}}, {operation: {hosts: ['*.internal'], methods: [POST]}}], when: [{key: 'request.auth.claims[sub]', notValues: [b*]}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: deny
      namespace: production
    spec:
      action: DENY
      rules:
        - {to: [{operation: {notHosts: [api.production, '*.internal']}}, {operation: {notPorts: ['80', '9092']}}]}
exchanges:
  - request: {method: DELETE, url: http://api.example.internal/b/../a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/a%2Fb}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/a%2Fb, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production/a?v=2, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/%61/b}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal//a?v=2}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/ab}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production:81/b, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/b/1, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/ab?v=2, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b?v=1, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9092, path: /b?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/b/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/a/b, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/a/b/c?v=1, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/a%2Fb, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/A, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/b/../a?v=1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b?v=2}
    outcomes: [{status: 200, reached: production/api:9092, path: /b?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/A}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/b/../a?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production/a/b/c?v=%31, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
