# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: An entrypoint on another gateway is served there, and admits that gateway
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
      name: production.shop
      namespace: istio-ingress-public
    spec:
      ingressClassName: alb
      rules:
        - {host: shop.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway-public, port: {number: 80}}}, path: /, pathType: Prefix}]}}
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
      name: shop
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress-public/sa/istio-ingressgateway-public]}}]}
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
      name: shop
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway-public
        istio: ingressgateway-public
      servers:
        - {hosts: [production/shop.example.internal], port: {name: http, number: 80, protocol: HTTP}}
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
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: shop
      namespace: production
    spec:
      gateways:
        - production/shop
      hosts:
        - shop.example.internal
      http:
        - {route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: v1
    kind: Namespace
    metadata:
      annotations:
        kustomize.toolkit.fluxcd.io/prune: disabled
      labels:
        elbv2.k8s.aws/pod-readiness-gate-inject: enabled
        pod-security.kubernetes.io/enforce: baseline
        pod-security.kubernetes.io/enforce-version: latest
      name: istio-ingress-public
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: istio-ingressgateway-public
      namespace: istio-ingress-public
    spec:
      chart:
        spec: {chart: gateway, sourceRef: {kind: HelmRepository, name: istio-ingressgateway-public}, version: 1.29.6}
      dependsOn:
        - {name: istiod, namespace: istio-system}
      driftDetection:
        mode: enabled
      install:
        crds: CreateReplace
        remediation: {retries: 3}
      interval: 10m
      releaseName: istio-ingressgateway-public
      timeout: 8m
      upgrade:
        crds: CreateReplace
        remediation: {retries: 3}
      values:
        autoscaling: {maxReplicas: 5, minReplicas: 2}
        podAnnotations: {proxy.istio.io/config: "gatewayTopology:\n  numTrustedProxies: 1\nterminationDrainDuration: 90s\n"}
        podDisruptionBudget: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow}
        securityContext: {seccompProfile: {type: RuntimeDefault}, sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: '0'}]}
        service: {type: ClusterIP}
        terminationGracePeriodSeconds: 100
        topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istio-ingressgateway-public, istio: ingressgateway-public}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istio-ingressgateway-public, istio: ingressgateway-public}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
  - apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmRepository
    metadata:
      name: istio-ingressgateway-public
      namespace: istio-ingress-public
    spec:
      interval: 1h
      url: https://blob.istio.io/istio-release/charts
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://shop.example.internal/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/istio-ingress-public/sa/istio-ingressgateway-public}]
