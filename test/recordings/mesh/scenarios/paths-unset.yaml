# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Escapes, dots and slashes before a route and a policy, with pathNormalization not set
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
        - {match: [{uri: {prefix: /web/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: deny
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: DENY
      rules:
        - {to: [{operation: {ports: ['9090'], paths: [/admin/*]}}]}
exchanges:
  - request: {url: http://api.example.internal/web/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%77eb/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web%2Fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /web%2Fa, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web%2fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /web%2fa, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web%5Ca}
    outcomes: [{status: 200, reached: production/api:9090, path: /web%5Ca, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web\a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal//web/a}
    outcomes: [{status: 200, reached: production/api:9090, path: //web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web//a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web//a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/../web/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/%2e%2E/web/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/admin/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/%61dmin/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/admin%2Fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin%2Fa, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal//admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: //admin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/./admin/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/x/..%2Fadmin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/..%2Fadmin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x//../admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/admin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%2561dmin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /%2561dmin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%00}
    outcomes: [{status: 400}]
  - request: {url: http://api.example.internal/a?q=%00}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?q=%00, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/../a}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/.}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%20b%7e%3f}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%20b~%3f, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%zz}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%zz, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a?x=//%61/../b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?x=//%61/../b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api/%61dmin/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api//admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: //admin/a, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api/admin%2Fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin%2Fa, principal: cluster.local/ns/production/sa/web}]
