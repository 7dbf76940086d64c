# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A port that Istio treats as TCP passes HTTP on unread, and checks no token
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
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/tcp}
    outcomes: [{status: 200, reached: production/api:9094, path: /tcp}]
  - request: {url: http://api.example.internal/tcp, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9094, path: /tcp, sawToken: true}]
  - request: {url: http://api.example.internal/tcp, headers: {authorization: Bearer not-a-token}}
    outcomes: [{status: 200, reached: production/api:9094, path: /tcp, sawToken: true}]
  - request: {from: production/web, url: http://api.production:5432/x/../a}
    outcomes: [{status: 200, reached: production/api:9094, path: /x/../a}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: jobs/report, url: http://api.production:5432/x/../a}
    outcomes: [{status: 200, reached: production/api:9094, path: /x/../a}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
