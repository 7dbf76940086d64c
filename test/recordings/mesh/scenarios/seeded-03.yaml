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
        - {match: [{uri: {regex: '/[ab]'}, method: {exact: DELETE}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /b}, headers: {x-team: {}}}], rewrite: {uri: /a}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice]}}, {source: {namespaces: ['*', istio-*], requestPrincipals: ['*/bob']}}]}
        - {from: [{source: {namespaces: [jobs, production]}}, {source: {notNamespaces: [legacy, '*'], principals: ['*', '*/sa/web']}}]}
exchanges:
  - request: {method: DELETE, url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a/b?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b?x=1&v=1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: POST, url: http://api.production/a%2Fb}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%2Fb, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, method: POST, url: http://api.production.svc.cluster.local/b/1?v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, url: http://api.production/%61/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/production/sa/web}]
  - request: {url: http://api.example.internal/b, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production:81/%61/b?v=2, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a/b?v=2, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/b/../a, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 404}]
  - request: {from: production/web, method: DELETE, url: http://api.production.svc.cluster.local/a/b/c?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c?x=1&v=1, principal: cluster.local/ns/production/sa/web}]
  - request: {method: POST, url: http://api.example.internal/a%2Fb?x=1&v=1, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 404}]
  - request: {method: DELETE, url: http://api.example.internal/a%2Fb?v=%31}
    outcomes: [{status: 404}]
  - request: {method: DELETE, url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/?v=%31}
    outcomes: [{status: 200, reached: production/api:9092, path: /?v=%31, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/b/1}
    outcomes: [{status: 200, reached: production/api:9090, path: /b/1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, method: POST, url: http://api.production/%61/b, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b, principal: cluster.local/ns/production/sa/web}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production.svc.cluster.local/b/a, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/?v=%31, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, url: http://api.production/a%2Fb}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%2Fb, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, method: DELETE, url: http://api.production:81/a%2Fb, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9092, path: /a%2Fb, principal: cluster.local/ns/production/sa/web}]
  - request: {method: DELETE, url: http://api.example.internal/b/1}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/b?v=%31, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a?v=%31, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/b, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /b, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/a/b?v=1}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/b?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
