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
        - {match: [{uri: {regex: /a.*}, headers: {x-team: {}}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {exact: /b}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /b/\d+}, headers: {x-team: {}}}, {uri: {exact: /a/b}}], rewrite: {uri: /}, route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {principals: ['*/sa/web']}}], when: [{key: destination.port, values: ['9092']}]}
        - {when: [{key: destination.port, values: ['9090']}]}
        - {from: [{source: {requestPrincipals: ['*', '*/bob']}}, {source: {notRequestPrincipals: ['*', '*/bob'], namespaces: ['*', istio-*]}}], when: [{key: source.principal, values: ['*/sa/web']}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: deny
      namespace: production
    spec:
      action: DENY
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/*]}}, {source: {notNamespaces: [jobs], notPrincipals: [cluster.local/ns/jobs/sa/report]}}]}
exchanges:
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/b/../a, headers: {x-team: red}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/b, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, method: DELETE, url: http://api.production.svc.cluster.local/a/b/c?v=2, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: DELETE, url: http://api.production.svc.cluster.local//a?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/a/b/c, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production/A?v=2, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /A?v=2, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/a/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/b/a, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 404}]
  - request: {method: POST, url: http://api.example.internal/A}
    outcomes: [{status: 404}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: POST, url: http://api.example.internal/b/1, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/%61/b?v=1, headers: {x-team: red}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/b?v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/}
    outcomes: [{status: 404}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/A}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/b/../a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/A, headers: {x-team: black}}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production.svc.cluster.local/a/b/c}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/b/c, principal: cluster.local/ns/jobs/sa/report}]
  - request: {method: POST, url: http://api.example.internal//a, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 404}]
  - request: {method: DELETE, url: http://api.example.internal/a, headers: {x-team: black}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
