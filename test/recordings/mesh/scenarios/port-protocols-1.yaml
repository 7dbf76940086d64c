# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Which names and appProtocols of a port make a sidecar read HTTP
manifests:
  - apiVersion: v1
    kind: Service
    metadata:
      name: api
      namespace: production
    spec:
      selector:
        app: api
      ports:
        - {name: https, port: 9090}
        - {name: tls-web, port: 9092}
        - {name: web, port: 9094}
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
        - {match: [{uri: {exact: /9090}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 9090}}}]}
        - {match: [{uri: {exact: /9092}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 9092}}}]}
        - {match: [{uri: {exact: /9094}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 9094}}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: get
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: ALLOW
      rules:
        - {to: [{operation: {methods: [GET]}}]}
exchanges:
  - request: {url: http://api.example.internal/9090}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: http://api:9090/}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/9092}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: http://api:9092/}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/9094}
    outcomes: [{status: 200, reached: production/api:9094, path: /9094, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api:9094/}
    outcomes: [{status: 200, reached: production/api:9094, path: /, principal: cluster.local/ns/production/sa/web}]
