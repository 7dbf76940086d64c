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
        - {match: [{uri: {prefix: /a/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /a.*}, headers: {x-team: {regex: red|blue}}, queryParams: {v: {exact: '1'}}}, {uri: {regex: '/[ab]'}, headers: {x-team: {prefix: bl}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}, method: {exact: GET}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: '/[ab]'}, method: {exact: DELETE}, queryParams: {v: {exact: '1'}}}, {uri: {regex: /b/\d+}, ignoreUriCase: true, method: {exact: GET}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {match: [{uri: {regex: '/[ab]'}, method: {exact: GET}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /a/b}, ignoreUriCase: true}, {uri: {regex: /b/\d+}, method: {exact: GET}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}, headers: {x-team: {}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}, {uri: {exact: /a}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /b/\d+}}, {uri: {prefix: /a/}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {notPrincipals: ['*/sa/web'], requestPrincipals: ['*']}}]}
exchanges:
  - request: {method: POST, url: http://api.example.internal/b/../a, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, url: http://api.production:81/%61/b?v=2, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b?v=2, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production.svc.cluster.local/a, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/}]
  - request: {from: jobs/report, url: http://api.production:81/a%2Fb, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production:81/a, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a, principal: cluster.local/ns/production/sa/web}]
  - request: {from: jobs/report, url: http://api.production:81/b, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/ab}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production.svc.cluster.local/b/a, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/1, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/b/../a, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/b/../a?x=1&v=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%61/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/ab}
    outcomes: [{status: 200, reached: production/web:9090, path: /ab, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: POST, url: http://api.example.internal/b, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production:81/a/b, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/production/sa/web}]
  - request: {method: POST, url: http://api.example.internal/a%2Fb}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, url: http://api.production/A, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/A?v=2, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api, billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /}]
  - request: {url: http://api.example.internal/a/b, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production/ab, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /ab, principal: cluster.local/ns/production/sa/web}]
