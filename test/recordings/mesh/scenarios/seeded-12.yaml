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
        - {match: [{uri: {prefix: /a}, method: {exact: POST}}, {uri: {prefix: /a/}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /b}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /b/\d+}, ignoreUriCase: true}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {match: [{uri: {prefix: /}, ignoreUriCase: true}, {uri: {regex: /a.*}, method: {exact: POST}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}, ignoreUriCase: true, headers: {x-team: {prefix: bl}}, withoutHeaders: {x-team: {exact: blue}}}, {uri: {regex: '/[ab]'}, headers: {x-team: {}}, queryParams: {v: {exact: '1'}}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}, method: {exact: POST}}, {uri: {regex: /a.*}, ignoreUriCase: true, withoutHeaders: {x-team: {prefix: bl}}}], rewrite: {uri: /b/}, route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}, ignoreUriCase: true}], rewrite: {uri: /}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}, method: {exact: POST}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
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
        - {to: [{operation: {notHosts: [api.example.internal]}}]}
        - {to: [{operation: {paths: [/a*], methods: [DELETE]}}, {operation: {hosts: [api.*, api.example.internal], paths: [/a/*]}}]}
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
        - {to: [{operation: {methods: [POST]}}]}
exchanges:
  - request: {from: production/web, method: POST, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/b/c?v=%31, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api, billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%2Fb}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/%61/b, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production.svc.cluster.local/A}
    outcomes: [{status: 200, reached: production/api:9090, path: /A, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, url: http://api.production:81/a, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a}]
  - request: {from: jobs/report, url: http://api.production:81/%61/b, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/%61/b, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production.svc.cluster.local/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production.svc.cluster.local/a/b/c, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/%61/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://api.production:81/b/1}
    outcomes: [{status: 200, reached: production/api:9092, path: /b/1}]
  - request: {url: http://api.example.internal/a/}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/b/../a, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/production/sa/web}]
  - request: {method: DELETE, url: http://api.example.internal/A}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production/A?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /A?x=1&v=1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/%61/b, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, method: POST, url: http://api.production/a%2Fb?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/ab, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /ab}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/b/1?v=2}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
