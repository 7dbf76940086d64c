# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: In an entrypoint's principals, cluster.local stands for the mesh's trust domain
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
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: shop.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: entry
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [corp.example/ns/istio-ingress/sa/istio-ingressgateway, cluster.local/ns/production/sa/*]}}]}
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
        - {from: [{source: {notRequestPrincipals: [https://login.lab.test//*], principals: [corp.example/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}]}
        - {from: [{source: {principals: [corp.example/ns/istio-ingress/sa/istio-ingressgateway]}}], to: [{operation: {hosts: [api.example.internal, api.example.internal:*], ports: ['9090']}}], when: [{key: request.auth.audiences, notValues: [api]}]}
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
        - {from: [{source: {principals: [corp.example/ns/istio-ingress/sa/istio-ingressgateway, corp.example/ns/jobs/sa/report]}}]}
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
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/shop.example.internal], port: {name: http, number: 80, protocol: HTTP}}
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
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: istiod
      namespace: istio-system
    spec:
      chart:
        spec: {chart: istiod, sourceRef: {kind: HelmRepository, name: istiod}, version: 1.29.6}
      dependsOn:
        - {name: istio-cni, namespace: kube-system}
      driftDetection:
        ignore: [{paths: [/webhooks/0/failurePolicy, /webhooks/0/clientConfig/caBundle], target: {kind: ValidatingWebhookConfiguration}}]
        mode: enabled
      install:
        crds: CreateReplace
        remediation: {retries: 3}
      interval: 10m
      releaseName: istiod
      timeout: 8m
      upgrade:
        crds: CreateReplace
        remediation: {retries: 3}
      values:
        autoscaleMax: 5
        autoscaleMin: 2
        cni: {enabled: true}
        global: {hub: docker.io/istio, istioNamespace: istio-system, proxy: {seccompProfile: {type: RuntimeDefault}}, tag: 1.29.6}
        meshConfig: {trustDomain: corp.example}
        seccompProfile: {type: RuntimeDefault}
        topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
exchanges:
  - request: {url: http://api.example.internal/, token: {issuer: https://login.lab.test/, subject: alice, audiences: [api]}}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: corp.example/ns/istio-ingress/sa/istio-ingressgateway, sawToken: true}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: corp.example/ns/production/sa/web}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://web.production/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: corp.example/ns/jobs/sa/report}]
  - request: {from: production/api, url: http://web/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
