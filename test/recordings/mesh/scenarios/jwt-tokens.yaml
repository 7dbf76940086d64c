# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Which tokens pass, with keys found by discovery, and who needs one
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
      name: production.open
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: open.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: entry.web
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway, cluster.local/ns/jobs/sa/report]}}]}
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
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway, cluster.local/ns/jobs/sa/report]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: open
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
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.entry.web.jwt
      namespace: production
    spec:
      action: DENY
      rules:
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}]}
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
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
      name: open
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/open.example.internal], port: {name: http, number: 80, protocol: HTTP}}
  - apiVersion: security.istio.io/v1
    kind: RequestAuthentication
    metadata:
      name: entry.web
      namespace: production
    spec:
      jwtRules:
        - {audiences: [api], forwardOriginalToken: true, issuer: https://login.lab.test/}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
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
        - {match: [{uri: {exact: /web}}, {uri: {prefix: /web/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: open
      namespace: production
    spec:
      gateways:
        - production/open
      hosts:
        - open.example.internal
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {method: OPTIONS, url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal:80/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://API.EXAMPLE.INTERNAL/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/, headers: {authorization: Bearer not-a-token}}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {url: http://api.example.internal/, headers: {authorization: Basic dXNlcg==}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/other, subject: alice, audiences: [api]}}
    outcomes: [{status: 401, body: Jwt issuer is not configured}]
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 403, body: Audiences in Jwt are not allowed}]
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice}}
    outcomes: [{status: 403, body: Audiences in Jwt are not allowed}]
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing, api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://api.example.internal/?access_token=TOKEN, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /?access_token=TOKEN, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/?access_token=TOKEN, token: {issuer: https://login.lab.test/, subject: alice, audiences: [billing]}}
    outcomes: [{status: 403, body: Audiences in Jwt are not allowed}]
  - request: {url: http://api.example.internal/?access_token=not-a-token}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {url: http://api.example.internal/?access_token=not-a-token, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {url: http://api.example.internal/?access_token=}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {url: http://api.example.internal/?token=TOKEN, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/web}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/web, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/web:9090, path: /web, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://open.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://open.example.internal/, headers: {authorization: Bearer not-a-token}}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/, headers: {authorization: Bearer not-a-token}}
    outcomes: [{status: 401, body: Jwt is not in the form of Header.Payload.Signature with two dots and 3 sections}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: production/web, url: http://api/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
