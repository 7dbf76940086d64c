# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A STRICT port and an UNSET one on a PERMISSIVE workload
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
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: api
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      mtls:
        mode: PERMISSIVE
      portLevelMtls:
        '9090': {mode: STRICT}
        '9092': {mode: UNSET}
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: legacy/cron, url: http://web.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://report.jobs/}
    outcomes: [{failure: closed}]
