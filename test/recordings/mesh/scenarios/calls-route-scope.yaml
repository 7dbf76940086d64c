# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Which callers a VirtualService holds for, by its gateways, its exportTo and its namespace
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
      name: private
      namespace: production
    spec:
      hosts:
        - api.production.svc.cluster.local
      exportTo:
        - '.'
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: gateway-only
      namespace: production
    spec:
      hosts:
        - web.production.svc.cluster.local
      gateways:
        - istio-ingress/edge
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: foreign
      namespace: legacy
    spec:
      hosts:
        - report.jobs.svc.cluster.local
        - api.example.internal
      gateways:
        - istio-ingress/edge
        - mesh
      http:
        - {match: [{gateways: [mesh]}], route: [{destination: {host: cron.legacy.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9092, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://report.jobs/}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://report.jobs/}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /}]
  - request: {from: production/api, url: http://web/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/production/sa/api}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
