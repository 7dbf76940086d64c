# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Canaries get their share, none at weight 0 and all at 100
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
      name: production.entry.report
      namespace: jobs
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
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
        - {match: [{uri: {exact: /inherits}}, {uri: {prefix: /inherits/}}], rewrite: {uriRegexRewrite: {match: ^/inherits, rewrite: /x}}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}, weight: 50}, {destination: {host: web.production.svc.cluster.local, port: {number: 80}}, weight: 50}, {destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}, weight: 0}]}
        - {match: [{uri: {exact: /all}}, {uri: {prefix: /all/}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}, weight: 0}, {destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}, weight: 100}]}
        - {match: [{uri: {exact: /own}}, {uri: {prefix: /own/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}, weight: 50}, {destination: {host: web.production.svc.cluster.local, port: {number: 80}}, weight: 50}, {destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}, weight: 0}]}
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}, {status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/inherits}
    outcomes: [{status: 200, reached: production/api:9090, path: /x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}, {status: 200, reached: production/web:9090, path: /x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/all}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /all, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/own}
    outcomes: [{status: 200, reached: production/web:9090, path: /own, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
