# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Two entrypoints to one workload do not accept each other's tokens, and CORS preflights need none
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
      name: production.billing
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: billing.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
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
      name: production.staff
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: staff.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: billing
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
      name: production.billing.api.jwt
      namespace: production
    spec:
      action: DENY
      rules:
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [billing.example.internal, billing.example.internal:*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [billing.example.internal, billing.example.internal:*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [billing]}]}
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
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.staff.api.jwt
      namespace: production
    spec:
      action: DENY
      rules:
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test/staff/*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [staff.example.internal, staff.example.internal:*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [staff.example.internal, staff.example.internal:*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: staff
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
      name: billing
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/billing.example.internal], port: {name: http, number: 80, protocol: HTTP}}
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
    kind: Gateway
    metadata:
      name: staff
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/staff.example.internal], port: {name: http, number: 80, protocol: HTTP}}
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: billing
      namespace: production
    spec:
      jwtRules:
        - {audiences: [billing], forwardOriginalToken: true, issuer: https://login.lab.test/}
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
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: staff
      namespace: production
    spec:
      jwtRules:
        - {audiences: [api], forwardOriginalToken: true, issuer: https://login.lab.test/staff}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: billing
      namespace: production
    spec:
      gateways:
        - production/billing
      hosts:
        - billing.example.internal
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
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
        - {corsPolicy: {allowHeaders: [content-type, authorization], allowMethods: [GET, HEAD, POST, PUT, PATCH, DELETE], allowOrigins: [{regex: .*}], unmatchedPreflights: IGNORE}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: staff
      namespace: production
    spec:
      gateways:
        - production/staff
      hosts:
        - staff.example.internal
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/staff, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://staff.example.internal/, token: {issuer: https://login.lab.test/staff, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://staff.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://billing.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://billing.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: OPTIONS, url: http://api.example.internal/, headers: {origin: https://app.example.com, access-control-request-method: PUT}}
    outcomes: [{status: 200, headers: {access-control-allow-origin: https://app.example.com, access-control-allow-methods: 'GET,HEAD,POST,PUT,PATCH,DELETE', access-control-allow-headers: 'content-type,authorization'}}]
