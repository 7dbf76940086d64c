# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: An open path works through a second Service of the same pods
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
      name: entry.api-docs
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
      name: production.entry.api-docs.jwt
      namespace: production
    spec:
      action: DENY
      rules:
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/docs, /docs/*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/docs, /docs/*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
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
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/docs, /docs/*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/docs, /docs/*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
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
      name: entry.api-docs
      namespace: production
    spec:
      jwtRules:
        - {audiences: [api], forwardOriginalToken: true, issuer: https://login.lab.test/}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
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
  - apiVersion: v1
    kind: Service
    metadata:
      name: api-docs
      namespace: production
    spec:
      externalIPs: []
      ports:
        - {name: http, port: 80, targetPort: 9090}
      selector:
        cdk8s.io/metadata.addr: platform-api-c8fa624f
      type: ClusterIP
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
        - {match: [{uri: {exact: /docs}}, {uri: {prefix: /docs/}}], route: [{destination: {host: api-docs.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/docs}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/orders}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/orders, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /orders, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
