# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A DENY rule that demands a token closes a TCP port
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
        - {match: [{uri: {prefix: /tcp}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 5432}}}]}
        - {match: [{uri: {prefix: /docs}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: tokens
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      jwtRules:
        - {issuer: https://login.lab.test/, jwksUri: https://login.lab.test/keys}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: token
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: DENY
      rules:
        - {from: [{source: {notRequestPrincipals: ['*']}}]}
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/tcp}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/tcp, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/tcp, headers: {authorization: Bearer not-a-token}}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: http://api.production:5432/x/../a}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production:5432/x/../a}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
