# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: The gateway answers preflights itself, for origins that are not listed too
manifests:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/group.name: keelson-internal
        alb.ingress.kubernetes.io/healthcheck-path: /healthz/ready
        alb.ingress.kubernetes.io/healthcheck-port: '15021'
        alb.ingress.kubernetes.io/listen-ports: '[{"HTTP":80}]'
        alb.ingress.kubernetes.io/scheme: internal
        alb.ingress.kubernetes.io/target-group-attributes: deregistration_delay.timeout_seconds=30
        alb.ingress.kubernetes.io/target-type: ip
      name: production.entry
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: api.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: entry.web
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: entry
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: entry
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/api.example.internal], port: {name: http, number: 80, protocol: HTTP}}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: entry
      namespace: production
    spec:
      gateways:
        - production/entry
      hosts:
        - api.example.internal
      http:
        - {corsPolicy: {allowCredentials: true, allowHeaders: [x-team], allowMethods: [GET, PUT], allowOrigins: [{exact: https://app.example.com}, {regex: 'https://[a-z0-9.-]+\.example\.org'}], exposeHeaders: [x-total], maxAge: 600s, unmatchedPreflights: IGNORE}, match: [{uri: {exact: /web}}, {uri: {prefix: /web/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {corsPolicy: {allowCredentials: true, allowHeaders: [x-team], allowMethods: [GET, PUT], allowOrigins: [{exact: https://app.example.com}, {regex: 'https://[a-z0-9.-]+\.example\.org'}], exposeHeaders: [x-total], maxAge: 600s, unmatchedPreflights: IGNORE}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {method: OPTIONS, url: http://api.example.internal/web, headers: {origin: https://app.example.com, access-control-request-method: PUT}}
    outcomes: [{status: 200, headers: {access-control-allow-origin: https://app.example.com, access-control-allow-credentials: 'true', access-control-allow-methods: 'GET,PUT', access-control-allow-headers: x-team, access-control-max-age: '600', access-control-expose-headers: x-total}}]
  - request: {url: http://api.example.internal/, headers: {origin: https://app.example.com}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, headers: {access-control-allow-origin: https://app.example.com, access-control-allow-credentials: 'true', access-control-expose-headers: x-total}}]
  - request: {method: OPTIONS, url: http://api.example.internal/web, headers: {origin: https://a.b.example.org, access-control-request-method: PUT}}
    outcomes: [{status: 200, headers: {access-control-allow-origin: https://a.b.example.org, access-control-allow-credentials: 'true', access-control-allow-methods: 'GET,PUT', access-control-allow-headers: x-team, access-control-max-age: '600', access-control-expose-headers: x-total}}]
  - request: {url: http://api.example.internal/, headers: {origin: https://a.b.example.org}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, headers: {access-control-allow-origin: https://a.b.example.org, access-control-allow-credentials: 'true', access-control-expose-headers: x-total}}]
  - request: {method: OPTIONS, url: http://api.example.internal/, headers: {origin: https://other.example.com, access-control-request-method: PUT}}
    outcomes: [{status: 200, headers: {access-control-allow-credentials: 'true', access-control-allow-methods: 'GET,PUT', access-control-allow-headers: x-team, access-control-max-age: '600'}}]
  - request: {url: http://api.example.internal/, headers: {origin: https://other.example.com}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: OPTIONS, url: http://api.example.internal/, headers: {origin: https://example.org, access-control-request-method: PUT}}
    outcomes: [{status: 200, headers: {access-control-allow-credentials: 'true', access-control-allow-methods: 'GET,PUT', access-control-allow-headers: x-team, access-control-max-age: '600'}}]
  - request: {url: http://api.example.internal/, headers: {origin: https://example.org}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: OPTIONS, url: http://api.example.internal/, headers: {origin: https://a.example.org.example.net, access-control-request-method: PUT}}
    outcomes: [{status: 200, headers: {access-control-allow-credentials: 'true', access-control-allow-methods: 'GET,PUT', access-control-allow-headers: x-team, access-control-max-age: '600'}}]
  - request: {url: http://api.example.internal/, headers: {origin: https://a.example.org.example.net}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: OPTIONS, url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: OPTIONS, url: http://api.example.internal/, headers: {origin: https://app.example.com}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, headers: {access-control-allow-origin: https://app.example.com, access-control-allow-credentials: 'true', access-control-expose-headers: x-total}}]
