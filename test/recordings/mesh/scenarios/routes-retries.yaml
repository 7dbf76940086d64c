# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A slow try is repeated after perTryTimeout, a failed one as retryOn says, and timeout ends a request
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
        - {match: [{uri: {exact: /on-503}}, {uri: {prefix: /on-503/}}], retries: {attempts: 2, retryOn: '503'}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /never}}, {uri: {prefix: /never/}}], retries: {attempts: 0}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}], timeout: 0.5s}
        - {match: [{uri: {exact: /inherits}}, {uri: {prefix: /inherits/}}], retries: {attempts: 3, perTryTimeout: 0.5s, retryOn: 'connect-failure,refused-stream,unavailable,cancelled,reset'}, rewrite: {uriRegexRewrite: {match: ^/inherits, rewrite: /x}}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {retries: {attempts: 3, perTryTimeout: 0.5s, retryOn: 'connect-failure,refused-stream,unavailable,cancelled,reset'}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/, headers: {x-lab-hang: '2'}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, tries: 3}]
  - request: {url: http://api.example.internal/inherits, headers: {x-lab-hang: '1'}}
    outcomes: [{status: 200, reached: production/api:9090, path: /x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, tries: 2}]
  - request: {url: http://api.example.internal/, headers: {x-lab-hang: '9'}}
    outcomes: [{status: 504, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, tries: 4}]
  - request: {url: http://api.example.internal/, headers: {x-lab-fail: '1'}}
    outcomes: [{status: 503, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/on-503, headers: {x-lab-fail: '2'}}
    outcomes: [{status: 200, reached: production/api:9090, path: /on-503, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, tries: 3}]
  - request: {url: http://api.example.internal/on-503, headers: {x-lab-fail: '9'}}
    outcomes: [{status: 503, reached: production/api:9090, path: /on-503, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, tries: 3}]
  - request: {url: http://api.example.internal/never, headers: {x-lab-hang: '1'}}
    outcomes: [{status: 504, reached: production/api:9090, path: /never, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
