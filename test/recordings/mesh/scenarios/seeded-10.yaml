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
        - {match: [{uri: {prefix: /a}, headers: {x-team: {regex: red|blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a/b}}, {uri: {prefix: /a/b}}], rewrite: {uri: /}, route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/}, headers: {x-team: {}}}, {uri: {prefix: /}, withoutHeaders: {x-team: {}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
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
        - {match: [{uri: {regex: '/[ab]'}}], rewrite: {uri: /b/}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}, {uri: {exact: /b}, ignoreUriCase: true}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: .*/b}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}, withoutHeaders: {x-team: {prefix: bl}}}, {uri: {regex: /a.*}, ignoreUriCase: true, method: {exact: GET}, headers: {x-team: {prefix: bl}}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}}, {uri: {exact: /a}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {notNamespaces: [production]}}, {source: {requestPrincipals: ['*']}}], to: [{operation: {notPorts: ['9092', '80']}}, {operation: {notPaths: [/a]}}]}
        - {to: [{operation: {ports: ['9092'], methods: [DELETE]}}, {operation: {methods: [GET], paths: [/a*]}}], when: [{key: source.namespace, values: [istio-ingress]}]}
        - {from: [{source: {notNamespaces: [legacy]}}, {source: {namespaces: [istio-ingress]}}], to: [{operation: {hosts: [API.production:*]}}], when: [{key: source.namespace, values: [istio-ingress]}]}
        - {to: [{operation: {hosts: [API.production:*], paths: ['*/b']}}]}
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
        - {to: [{operation: {hosts: [api.production], notMethods: [DELETE]}}, {operation: {paths: ['/b/{*}']}}], when: [{key: source.namespace, values: ['*']}]}
exchanges:
  - request: {method: POST, url: http://api.example.internal/b/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production.svc.cluster.local/a?v=%31}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local//a}
    outcomes: [{status: 200, reached: production/api:9090, path: //a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/b/1?v=%31, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production//a, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/?v=2}
    outcomes: [{status: 200, reached: production/api:9092, path: /?v=2, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: POST, url: http://api.example.internal/a, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/b}
    outcomes: [{status: 200, reached: production/api:9092, path: /b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production/b/a, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/%61/b?v=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b?v=1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production:81/b, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api, billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /b/, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, method: POST, url: http://api.production:81/}
    outcomes: [{failure: closed}]
  - request: {method: POST, url: http://api.example.internal/a/b, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/b/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/A}
    outcomes: [{status: 200, reached: production/api:9092, path: /A, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api.production/a/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api, billing]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b, principal: cluster.local/ns/production/sa/web}]
  - request: {from: legacy/cron, url: http://api.production/a/b}
    outcomes: [{failure: closed}]
  - request: {from: production/web, method: POST, url: http://api.production.svc.cluster.local/a%2Fb, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, method: POST, url: http://api.production/b/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/b?x=1&v=1, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: /b?x=1&v=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/%61/b, headers: {x-team: red}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production:81/a, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{failure: closed}]
  - request: {method: POST, url: http://api.example.internal/b/1, headers: {x-team: blue}, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api, billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
