# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Query parameters that are encoded, empty or repeated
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
        - {match: [{uri: {prefix: /plain}, queryParams: {q: {exact: a b}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /encoded}, queryParams: {q: {exact: a%20b}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /exact}, queryParams: {q: {exact: a}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /any}, queryParams: {q: {}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /regex}, queryParams: {q: {regex: \d+}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /prefix}, queryParams: {q: {prefix: a/}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/plain?q=a%20b}
    outcomes: [{status: 200, reached: production/api:9090, path: /plain?q=a%20b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/plain?q=a+b}
    outcomes: [{status: 200, reached: production/api:9090, path: /plain?q=a+b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/encoded?q=a%20b}
    outcomes: [{status: 200, reached: production/web:9090, path: /encoded?q=a%20b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/encoded?q=a+b}
    outcomes: [{status: 200, reached: production/api:9090, path: /encoded?q=a+b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/encoded?q=a%2520b}
    outcomes: [{status: 200, reached: production/api:9090, path: /encoded?q=a%2520b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?q=a}
    outcomes: [{status: 200, reached: production/web:9090, path: /exact?q=a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?q=%61}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact?q=%61, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?%71=a}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact?%71=a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?Q=a}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact?Q=a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?q=a&q=b}
    outcomes: [{status: 200, reached: production/web:9090, path: /exact?q=a&q=b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?q=b&q=a}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact?q=b&q=a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?x=1&q=a}
    outcomes: [{status: 200, reached: production/web:9090, path: /exact?x=1&q=a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/any}
    outcomes: [{status: 200, reached: production/api:9090, path: /any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/any?q}
    outcomes: [{status: 200, reached: production/web:9090, path: /any?q, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/any?q=}
    outcomes: [{status: 200, reached: production/web:9090, path: /any?q=, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/any?q=a}
    outcomes: [{status: 200, reached: production/web:9090, path: /any?q=a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/regex?q=12}
    outcomes: [{status: 200, reached: production/web:9090, path: /regex?q=12, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/regex?q=12a}
    outcomes: [{status: 200, reached: production/api:9090, path: /regex?q=12a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/prefix?q=a/b}
    outcomes: [{status: 200, reached: production/web:9090, path: /prefix?q=a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/prefix?q=a%2Fb}
    outcomes: [{status: 200, reached: production/api:9090, path: /prefix?q=a%2Fb, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
