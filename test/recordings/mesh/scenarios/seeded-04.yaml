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
        - {match: [{uri: {exact: /a/b}, headers: {x-team: {}}}, {uri: {prefix: /}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}}, {uri: {prefix: /a/b}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /}, method: {exact: POST}, withoutHeaders: {x-team: {prefix: bl}}}, {uri: {exact: /a}, ignoreUriCase: true}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {match: [{uri: {prefix: /}}], rewrite: {uri: /}, route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}, withoutHeaders: {x-team: {}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /b}, method: {exact: GET}, withoutHeaders: {x-team: {regex: red|blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a/b}, method: {exact: POST}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /b/\d+}}, {uri: {exact: /a}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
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
        - {to: [{operation: {ports: ['9092']}}]}
        - {from: [{source: {namespaces: [legacy, istio-*]}}, {source: {namespaces: [production], notPrincipals: [cluster.local/ns/production/*]}}], when: [{key: 'request.auth.claims[sub]', values: [b*]}]}
        - {to: [{operation: {paths: [/a/*, '/b/{*}'], ports: ['9094', '80']}}, {operation: {paths: [/b*], hosts: [api.production]}}], when: [{key: source.principal, values: ['*/sa/web', cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}]}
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
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}]}
exchanges:
  - request: {url: http://api.example.internal/a, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://api.production/b, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/a/?v=1, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://api.production:81/b, headers: {x-team: black}}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/a/b/c}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b/c, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal/a/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production:81/b/a?v=%31, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/web:9090, path: /b/a?v=%31, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal/b, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/ab, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production:81/A, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/web:9090, path: /A, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/b/../a}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/a/?v=%31}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/?v=%31, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/b/../a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production//a?x=1&v=1}
    outcomes: [{status: 200, reached: production/web:9090, path: //a?x=1&v=1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/ab?v=%31, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /ab?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/b/1, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production:81/b/a, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/web:9090, path: /b/a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal//a, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: //a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/a/}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {url: http://api.example.internal/a/, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%2Fb}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
