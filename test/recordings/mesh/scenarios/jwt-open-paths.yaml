# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Open paths are whole segments, after Istio has resolved dots and needless escapes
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
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/docs, /docs/*, /~user, /~user/*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], notPaths: [/docs, /docs/*, /~user, /~user/*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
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
        - {audiences: [api], forwardOriginalToken: false, issuer: https://login.lab.test/, jwksUri: https://login.lab.test/keys}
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
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/docs}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs/}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs/a/b}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs/a/b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs?q=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs?q=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/~user/x}
    outcomes: [{status: 200, reached: production/api:9090, path: /~user/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docsx}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/Docs}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/x/docs}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/x?/docs}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal//docs}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs;x}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs%2Fa}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs/../admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs/%2e%2e/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs/a/../../admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs\..\admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/docs/..;/x}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs/..;/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs/..%2Fadmin}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs/..%2Fadmin, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%64ocs}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%7Euser}
    outcomes: [{status: 200, reached: production/api:9090, path: /~user, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/admin/../docs}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs/%00}
    outcomes: [{status: 400}]
  - request: {method: DELETE, url: http://api.example.internal/docs/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /docs/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs, headers: {authorization: Bearer not-a-token}}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {url: http://api.example.internal/admin, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/admin?access_token=TOKEN, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
