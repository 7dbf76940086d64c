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
        - {match: [{uri: {regex: /a.*}, ignoreUriCase: true}, {uri: {regex: /b/\d+}, ignoreUriCase: true, withoutHeaders: {x-team: {regex: red|blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /a/b}}, {uri: {prefix: /a}, withoutHeaders: {x-team: {exact: blue}}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /a/}, method: {exact: POST}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, withoutHeaders: {x-team: {prefix: bl}}}, {uri: {prefix: /b}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {match: [{uri: {exact: /b}, headers: {x-team: {exact: blue}}, withoutHeaders: {x-team: {regex: red|blue}}}, {uri: {exact: /a/b}, headers: {x-team: {prefix: bl}}, withoutHeaders: {x-team: {exact: blue}}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /}, headers: {x-team: {prefix: bl}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}, withoutHeaders: {x-team: {}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, ignoreUriCase: true, method: {exact: POST}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice]}}], to: [{operation: {methods: [GET]}}]}
        - {to: [{operation: {hosts: [api.example.internal]}}, {operation: {hosts: [API.production:*, api.example.internal], methods: [GET]}}]}
        - {to: [{operation: {hosts: ['*.internal']}}], when: [{key: 'request.auth.claims[sub]', notValues: [b*, alice]}]}
        - {from: [{source: {principals: [cluster.local/ns/production/*, '*/sa/web']}}, {source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway], requestPrincipals: ['*/bob']}}], to: [{operation: {notMethods: [POST, GET]}}, {operation: {notMethods: [GET, DELETE], ports: ['80', '9092']}}]}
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
        - {to: [{operation: {methods: [POST], notPorts: ['9094', '9092']}}]}
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice]}}, {source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {ports: ['9090']}}, {operation: {notPorts: ['9092']}}], when: [{key: source.principal, values: [cluster.local/ns/production/*]}]}
        - {to: [{operation: {paths: [/a, '/a/{**}']}}, {operation: {paths: ['/a/{**}', /a*]}}]}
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
        - {to: [{operation: {notHosts: [api.production], ports: ['9090', '9092']}}, {operation: {ports: ['9090', '9094']}}]}
exchanges:
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/%61/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production.svc.cluster.local/a/?v=%31}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/a, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production:81/b/../a?v=%31}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, method: POST, url: http://api.production.svc.cluster.local/b/1?x=1&v=1, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a/b/c, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production.svc.cluster.local/a/b/c, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/b, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/a/, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/b/a, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/ab}
    outcomes: [{status: 200, reached: production/web:9090, path: /ab, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/a/, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://api.production/a/b/c?v=1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a?v=%31, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://api.production/a%2Fb}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/A, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
