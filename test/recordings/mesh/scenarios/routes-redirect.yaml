# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: redirect to a path or a host keeps the query, and the scheme with which the client came to the load balancer
manifests:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/certificate-arn: arn:aws:acm:eu-west-1:111122223333:certificate/11111111-2222-3333-4444-555555555555
        alb.ingress.kubernetes.io/group.name: keelson-internal
        alb.ingress.kubernetes.io/healthcheck-path: /healthz/ready
        alb.ingress.kubernetes.io/healthcheck-port: '15021'
        alb.ingress.kubernetes.io/listen-ports: '[{"HTTPS":443}]'
        alb.ingress.kubernetes.io/scheme: internal
        alb.ingress.kubernetes.io/ssl-policy: ELBSecurityPolicy-TLS13-1-2-Res-2021-06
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
      name: production.plain
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: plain.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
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
      name: plain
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
    kind: Gateway
    metadata:
      name: plain
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/plain.example.internal], port: {name: http, number: 80, protocol: HTTP}}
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
        - {match: [{uri: {exact: /old}}], redirect: {redirectCode: 302, uri: /new}}
        - {match: [{uri: {exact: /blog}}, {uri: {prefix: /blog/}}], redirect: {authority: blog.example.org, redirectCode: 308}}
        - {match: [{uri: {exact: /help}}, {uri: {prefix: /help/}}], redirect: {authority: docs.example.org, redirectCode: 301, uri: /start}}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: plain
      namespace: production
    spec:
      gateways:
        - production/plain
      hosts:
        - plain.example.internal
      http:
        - {match: [{uri: {exact: /old}}], redirect: {redirectCode: 302, uri: /new}}
        - {match: [{uri: {exact: /blog}}, {uri: {prefix: /blog/}}], redirect: {authority: blog.example.org, redirectCode: 308}}
        - {match: [{uri: {exact: /help}}, {uri: {prefix: /help/}}], redirect: {authority: docs.example.org, redirectCode: 301, uri: /start}}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: https://api.example.internal/old}
    outcomes: [{status: 302, headers: {location: https://api.example.internal/new}}]
  - request: {url: https://api.example.internal/old?a=b}
    outcomes: [{status: 302, headers: {location: https://api.example.internal/new?a=b}}]
  - request: {method: POST, url: https://api.example.internal/blog/1?a=b}
    outcomes: [{status: 308, headers: {location: https://blog.example.org/blog/1?a=b}}]
  - request: {url: https://api.example.internal/help/me}
    outcomes: [{status: 301, headers: {location: https://docs.example.org/start}}]
  - request: {url: https://api.example.internal/new}
    outcomes: [{status: 200, reached: production/api:9090, path: /new, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://plain.example.internal/old}
    outcomes: [{status: 302, headers: {location: http://plain.example.internal/new}}]
