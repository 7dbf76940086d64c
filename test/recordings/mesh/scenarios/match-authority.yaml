# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: The case and the port of the authority, and the host header, in routes and policies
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
        - {match: [{uri: {prefix: /authority}, authority: {exact: api.example.internal}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /prefix}, authority: {prefix: api.}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /host-header}, headers: {host: {exact: api.example.internal}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /no-host-header}, withoutHeaders: {host: {exact: api.example.internal}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {to: [{operation: {ports: ['9090'], paths: [/deny-hosts], hosts: [api.example.internal]}}]}
        - {to: [{operation: {ports: ['9090'], paths: [/deny-header]}}], when: [{key: 'request.headers[host]', values: [api.example.internal]}]}
exchanges:
  - request: {url: http://api.example.internal/authority}
    outcomes: [{status: 200, reached: production/web:9090, path: /authority, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://API.EXAMPLE.INTERNAL/authority}
    outcomes: [{status: 200, reached: production/api:9090, path: /authority, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal:80/authority}
    outcomes: [{status: 200, reached: production/api:9090, path: /authority, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/prefix}
    outcomes: [{status: 200, reached: production/web:9090, path: /prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://API.EXAMPLE.INTERNAL/prefix}
    outcomes: [{status: 200, reached: production/api:9090, path: /prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal:80/prefix}
    outcomes: [{status: 200, reached: production/web:9090, path: /prefix, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/host-header}
    outcomes: [{status: 200, reached: production/web:9090, path: /host-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://API.EXAMPLE.INTERNAL/host-header}
    outcomes: [{status: 200, reached: production/api:9090, path: /host-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal:80/host-header}
    outcomes: [{status: 200, reached: production/api:9090, path: /host-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/no-host-header}
    outcomes: [{status: 200, reached: production/api:9090, path: /no-host-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://API.EXAMPLE.INTERNAL/no-host-header}
    outcomes: [{status: 200, reached: production/web:9090, path: /no-host-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal:80/no-host-header}
    outcomes: [{status: 200, reached: production/web:9090, path: /no-host-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/deny-hosts}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://API.EXAMPLE.INTERNAL/deny-hosts}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal:80/deny-hosts}
    outcomes: [{status: 200, reached: production/api:9090, path: /deny-hosts, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/deny-header}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://API.EXAMPLE.INTERNAL/deny-header}
    outcomes: [{status: 200, reached: production/api:9090, path: /deny-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal:80/deny-header}
    outcomes: [{status: 200, reached: production/api:9090, path: /deny-header, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal./}
    outcomes: [{status: 404}]
