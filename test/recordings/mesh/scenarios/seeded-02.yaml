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
        - {match: [{uri: {regex: '/[ab]'}, ignoreUriCase: true, headers: {x-team: {exact: blue}}}, {uri: {prefix: /}, withoutHeaders: {x-team: {exact: blue}}}], rewrite: {uri: /b/}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a/b}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: '/[ab]'}, ignoreUriCase: true}, {uri: {prefix: /a}, headers: {x-team: {exact: blue}}, withoutHeaders: {x-team: {prefix: bl}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}], rewrite: {uri: /a}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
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
        - {match: [{uri: {exact: /b}, ignoreUriCase: true, withoutHeaders: {x-team: {}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/}}, {uri: {regex: '/[ab]'}, method: {exact: POST}, headers: {x-team: {prefix: bl}}, withoutHeaders: {x-team: {regex: red|blue}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}, {uri: {prefix: /}, headers: {x-team: {prefix: bl}}, withoutHeaders: {x-team: {exact: blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}}, {uri: {prefix: /}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /b}, queryParams: {v: {exact: '1'}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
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
        - {from: [{source: {principals: ['*/sa/web']}}, {source: {requestPrincipals: ['*']}}], to: [{operation: {methods: [DELETE, POST]}}]}
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//alice]}}], to: [{operation: {paths: [/]}}]}
        - {to: [{operation: {hosts: [API.production:*]}}, {operation: {ports: ['80', '9090'], notMethods: [GET, DELETE]}}]}
        - {to: [{operation: {hosts: [API.production:*, api.production]}}, {operation: {notPaths: [/b*], hosts: [api.*]}}]}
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
        - {from: [{source: {principals: ['*/sa/web']}}, {source: {notNamespaces: [istio-ingress], notRequestPrincipals: [https://login.lab.test//alice]}}], when: [{key: destination.port, values: ['9094', '9090']}]}
        - {from: [{source: {requestPrincipals: ['*'], principals: [cluster.local/ns/production/*, cluster.local/ns/jobs/sa/report]}}, {source: {notPrincipals: ['*']}}], to: [{operation: {notMethods: [DELETE], notPaths: [/b*, /a]}}]}
        - {from: [{source: {notNamespaces: [jobs], requestPrincipals: [https://login.lab.test//alice]}}], to: [{operation: {paths: [/b*], methods: [POST]}}]}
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
        - {to: [{operation: {paths: ['*/b', /b*]}}]}
exchanges:
  - request: {url: http://api.example.internal/b/../a?x=1&v=1, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/a/b, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/b/1, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/../a?x=1&v=1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/b, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/a/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/b/1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal//a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/b/a, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/ab?x=1&v=1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, method: POST, url: http://api.production/a?x=1&v=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /?x=1&v=1, principal: cluster.local/ns/production/sa/web}]
  - request: {method: DELETE, url: http://api.example.internal/a%2Fb, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/b}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/A}
    outcomes: [{status: 200, reached: production/api:9090, path: /A, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal/b/../a?x=1&v=1, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a?v=2}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production.svc.cluster.local/a/b/c, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.production:81/, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/ab, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
