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
        - {match: [{uri: {regex: /a.*}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a/b}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, ignoreUriCase: true, method: {exact: DELETE}}, {uri: {regex: '/[ab]'}, headers: {x-team: {regex: red|blue}}, withoutHeaders: {x-team: {prefix: bl}}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /b}, ignoreUriCase: true, method: {exact: GET}}, {uri: {regex: '/[ab]'}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {match: [{uri: {exact: /a}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /a/}}], rewrite: {uri: /a}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, method: {exact: POST}}, {uri: {prefix: /b}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: allow
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice]}}, {source: {notPrincipals: ['*/sa/web']}}], to: [{operation: {notMethods: [GET], hosts: [api.*]}}]}
        - {to: [{operation: {paths: [/a]}}], when: [{key: source.principal, values: [cluster.local/ns/jobs/sa/report, cluster.local/ns/production/*]}]}
exchanges:
  - request: {from: jobs/report, url: http://api.production//a, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production/A?v=%31, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /A?v=%31}]
  - request: {url: http://api.example.internal/b/1, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api, billing]}}
    outcomes: [{status: 404}]
  - request: {from: production/web, method: DELETE, url: http://api.production/a/b/c, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /ab/c, principal: cluster.local/ns/production/sa/web}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 404}]
  - request: {from: production/web, url: http://api.production:81/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api.production.svc.cluster.local/b/1?x=1&v=1}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /b/1?x=1&v=1, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/a%2Fb, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/b, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /b, principal: cluster.local/ns/jobs/sa/report, sawToken: true}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/%61/b, headers: {x-team: red}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /ab, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, method: POST, url: http://api.production/a, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/b/../a?x=1&v=1}
    outcomes: [{status: 200, reached: production/api:9092, path: /a?x=1&v=1, principal: cluster.local/ns/production/sa/web}]
  - request: {url: http://api.example.internal//a?v=2, headers: {x-team: red}}
    outcomes: [{status: 404}]
  - request: {method: DELETE, url: http://api.example.internal/a/b?v=%31, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/a/, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/%61/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/A?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/ab?v=%31, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: DELETE, url: http://api.production.svc.cluster.local//a?v=%31, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/b?v=%31, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /b?v=%31}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production/b?v=%31, headers: {x-team: black}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /b?v=%31, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/a/b?v=1, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
