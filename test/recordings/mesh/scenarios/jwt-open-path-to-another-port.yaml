# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: An open path that is rewritten to "/" on another port opens only that port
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
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.entry.api.jwt
      namespace: production
    spec:
      action: DENY
      rules:
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}, {operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/*], ports: ['9092']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}, {operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/*], ports: ['9092']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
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
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: entry
      namespace: production
    spec:
      jwtRules:
        - {audiences: [api], forwardOriginalToken: true, issuer: https://login.lab.test/}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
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
        - {match: [{uri: {exact: /docs}}, {uri: {prefix: /docs/}}], rewrite: {uriRegexRewrite: {match: ^/docs/?, rewrite: /}}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/docs}
    outcomes: [{status: 200, reached: production/api:9092, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs/orders/1}
    outcomes: [{status: 200, reached: production/api:9092, path: /orders/1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/orders/1}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs/../orders}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: DELETE, url: http://api.example.internal/orders/1, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /orders/1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
