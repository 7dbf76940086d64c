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
        - {match: [{uri: {prefix: /a}, ignoreUriCase: true, method: {exact: DELETE}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}}, {uri: {regex: /b/\d+}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/}, method: {exact: DELETE}, queryParams: {v: {exact: '1'}}}, {uri: {prefix: /a}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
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
        - {match: [{uri: {prefix: /a/}, withoutHeaders: {x-team: {exact: blue}}, queryParams: {v: {exact: '1'}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}}], rewrite: {uri: /a}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}}], rewrite: {uri: /a}, route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /a/b}, headers: {x-team: {}}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /b}, ignoreUriCase: true, headers: {x-team: {prefix: bl}}}], rewrite: {uri: /}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {from: [{source: {requestPrincipals: [https://login.lab.test//alice], notNamespaces: [jobs, legacy]}}], to: [{operation: {notPaths: ['*/b', /a/*], ports: ['9094']}}, {operation: {notPorts: ['80', '9094']}}]}
        - {from: [{source: {requestPrincipals: ['*', '*/bob']}}], to: [{operation: {methods: [GET]}}]}
        - {to: [{operation: {notPorts: ['9094']}}, {operation: {ports: ['9090']}}], when: [{key: destination.port, values: ['80', '9094']}]}
        - {from: [{source: {notRequestPrincipals: ['*', https://login.lab.test//alice], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway, cluster.local/ns/jobs/sa/report]}}, {source: {namespaces: [legacy]}}], to: [{operation: {notPaths: [/b*], hosts: [api.production, api.example.internal]}}, {operation: {paths: [/a*]}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: deny
      namespace: production
    spec:
      action: DENY
      rules:
        - {to: [{operation: {paths: ['/a/{**}', /a], methods: [GET]}}, {operation: {hosts: [api.*, '*.internal'], ports: ['9094']}}], when: [{key: destination.port, notValues: ['9094', '80']}]}
exchanges:
  - request: {from: jobs/report, url: http://api.production/b/a, headers: {x-team: black}}
    outcomes: [{status: 200, reached: production/api:9090, path: //a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {url: http://api.example.internal/b/../a, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/b/1, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /b/1}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production:81/a/b/c}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, method: DELETE, url: http://api.production:81/a/b/c}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api.production.svc.cluster.local/b/../a?v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a, headers: {x-team: black}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/b, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/a/b, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a/?v=1, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/../a, token: {issuer: https://login.lab.test/, subject: bob, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9092, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production/b/1?v=%31}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api.production/b/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/A?x=1&v=1, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: DELETE, url: http://api.production:81/?v=%31, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local/a/b, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/b/../a, headers: {x-team: black}, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production.svc.cluster.local/b/../a?v=2, token: {issuer: https://login.lab.test/, subject: bob, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, method: POST, url: http://api.production:81/b, headers: {x-team: blue}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/a%2Fb, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%2Fb, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a, headers: {x-team: red}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
