# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: mtls PERMISSIVE in a strict mesh opens one workload to plaintext, unless its policy asks who calls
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
      name: jobs.report-entry
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: report.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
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
      name: report-entry
      namespace: jobs
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: report-entry
      namespace: jobs
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [jobs/report.example.internal], port: {name: http, number: 80, protocol: HTTP}}
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: report-entry
      namespace: jobs
    spec:
      mtls:
        mode: PERMISSIVE
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: report-entry
      namespace: jobs
    spec:
      gateways:
        - jobs/report-entry
      hosts:
        - report.example.internal
      http:
        - {route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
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
    kind: PeerAuthentication
    metadata:
      name: entry
      namespace: production
    spec:
      mtls:
        mode: PERMISSIVE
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
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /}]
  - request: {from: legacy/cron, url: http://web.production/}
    outcomes: [{failure: closed}]
  - request: {url: http://report.example.internal/}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: legacy/cron, url: http://report.jobs/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
