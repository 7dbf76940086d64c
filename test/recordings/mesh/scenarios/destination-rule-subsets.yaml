# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Subsets that turn TLS off or on, that select no pod, and that no rule defines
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
  - apiVersion: v1
    kind: Service
    metadata:
      name: shop
      namespace: production
    spec:
      selector:
        app: web
      ports:
        - {name: http, port: 80, targetPort: 9092}
  - apiVersion: networking.istio.io/v1
    kind: DestinationRule
    metadata:
      name: shop
      namespace: production
    spec:
      host: shop.production.svc.cluster.local
      trafficPolicy:
        tls: {mode: DISABLE}
      subsets:
        - {name: plain, labels: {app: web}, trafficPolicy: {tls: {mode: DISABLE}}}
        - {name: mutual, labels: {app: web}, trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}}
        - {name: inherits, labels: {app: web}}
        - {name: empty, labels: {version: v2}, trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}}
  - apiVersion: networking.istio.io/v1
    kind: DestinationRule
    metadata:
      name: api
      namespace: production
    spec:
      host: api.production.svc.cluster.local
      subsets:
        - {name: plain, labels: {app: api}, trafficPolicy: {tls: {mode: DISABLE}}}
        - {name: inherits, labels: {app: api}}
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
        - {match: [{uri: {exact: /shop/plain}}], route: [{destination: {host: shop.production.svc.cluster.local, subset: plain, port: {number: 80}}}]}
        - {match: [{uri: {exact: /shop/mutual}}], route: [{destination: {host: shop.production.svc.cluster.local, subset: mutual, port: {number: 80}}}]}
        - {match: [{uri: {exact: /shop/inherits}}], route: [{destination: {host: shop.production.svc.cluster.local, subset: inherits, port: {number: 80}}}]}
        - {match: [{uri: {exact: /shop/empty}}], route: [{destination: {host: shop.production.svc.cluster.local, subset: empty, port: {number: 80}}}]}
        - {match: [{uri: {exact: /shop/undefined}}], route: [{destination: {host: shop.production.svc.cluster.local, subset: undefined, port: {number: 80}}}]}
        - {match: [{uri: {exact: /api/plain}}], route: [{destination: {host: api.production.svc.cluster.local, subset: plain, port: {number: 80}}}]}
        - {match: [{uri: {exact: /api/inherits}}], route: [{destination: {host: api.production.svc.cluster.local, subset: inherits, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/shop/plain}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/shop/mutual}
    outcomes: [{status: 200, reached: production/web:9092, path: /shop/mutual, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/shop/inherits}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/shop/empty}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/shop/undefined}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/api/plain}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/api/inherits}
    outcomes: [{status: 200, reached: production/api:9090, path: /api/inherits, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
