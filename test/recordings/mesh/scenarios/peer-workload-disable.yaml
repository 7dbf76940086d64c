# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: With DISABLE, no caller has a principal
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
        mode: DISABLE
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: api
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      rules:
        - {from: [{source: {principals: ['*']}}]}
        - {to: [{operation: {ports: ['9092']}}]}
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://web.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://report.jobs/}
    outcomes: [{failure: closed}]
