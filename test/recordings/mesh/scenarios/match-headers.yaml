# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: headers and withoutHeaders, on a header that is absent, equal, different or empty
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
        - {match: [{uri: {prefix: /with-exact}, headers: {x-team: {exact: blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /with-any}, headers: {x-team: {}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /with-regex}, headers: {x-team: {regex: .*}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /without-exact}, withoutHeaders: {x-team: {exact: blue}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /without-prefix}, withoutHeaders: {x-team: {prefix: bl}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /without-any}, withoutHeaders: {x-team: {}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /without-regex}, withoutHeaders: {x-team: {regex: .*}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/with-exact}
    outcomes: [{status: 200, reached: production/api:9090, path: /with-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-exact, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-exact, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /with-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-exact, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/api:9090, path: /with-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-any}
    outcomes: [{status: 200, reached: production/api:9090, path: /with-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-any, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-any, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-any, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-regex}
    outcomes: [{status: 200, reached: production/api:9090, path: /with-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-regex, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-regex, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/with-regex, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/web:9090, path: /with-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-exact}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-exact, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-exact, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-exact, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-prefix}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-prefix, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-prefix, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-prefix, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-any}
    outcomes: [{status: 200, reached: production/web:9090, path: /without-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-any, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-any, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-any, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-any, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-regex}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-regex, headers: {x-team: blue}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-regex, headers: {x-team: red}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/without-regex, headers: {x-team: ''}}
    outcomes: [{status: 200, reached: production/api:9090, path: /without-regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
