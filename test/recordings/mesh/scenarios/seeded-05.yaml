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
        - {match: [{uri: {exact: /a}, withoutHeaders: {x-team: {exact: blue}}}, {uri: {prefix: /a}, queryParams: {v: {exact: '1'}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}, ignoreUriCase: true}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /a}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}, ignoreUriCase: true, headers: {x-team: {exact: blue}}}, {uri: {regex: /a.*}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /b}, method: {exact: GET}}, {uri: {regex: /b/\d+}}], rewrite: {uri: /a}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [API.production:*]}}]}
        - {to: [{operation: {methods: [POST], hosts: [API.production:*, api.production]}}, {operation: {notMethods: [DELETE, GET], paths: [/a*]}}]}
        - {to: [{operation: {paths: [/a*]}}]}
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice, '*/bob']}}, {source: {notPrincipals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {notPorts: ['9090', '9092']}}]}
exchanges:
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/b}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production//a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/%61/b, headers: {x-team: blue}}
    outcomes: [{failure: closed}]
  - request: {method: POST, url: http://api.example.internal/a/b}
    outcomes: [{status: 200, reached: production/api:9092, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/a, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/%61/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production:81/a/, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a/, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal/b/../a, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/ab, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /ab, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: DELETE, url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/b/1?v=2, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {method: DELETE, url: http://api.example.internal/b, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local/b/1?v=1, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/b, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/A}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /b, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {method: DELETE, url: http://api.example.internal/a%2Fb?x=1&v=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%2Fb?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, method: POST, url: http://api.production/b/../a?v=1, headers: {x-team: blue}}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/a/b/c, headers: {x-team: black}}
    outcomes: [{failure: closed}]
