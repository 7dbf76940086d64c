# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Escapes, dots and slashes before a route and a policy, with pathNormalization NONE
manifests:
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
        meshConfig: {pathNormalization: {normalization: NONE}}
        seccompProfile: {type: RuntimeDefault}
        topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
  - apiVersion: v1
    kind: Service
    metadata:
      name: edge
      namespace: istio-ingress
    spec:
      type: LoadBalancer
      loadBalancerSourceRanges:
        - 10.0.0.0/8
      selector:
        istio: ingressgateway
      ports:
        - {name: http, port: 80}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: edge
      namespace: istio-ingress
    spec:
      selector:
        istio: ingressgateway
      servers:
        - {port: {number: 80, name: http, protocol: HTTP}, hosts: ['*']}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: routes
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - api.example.internal
      http:
        - {match: [{uri: {prefix: /web/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: deny
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      action: DENY
      rules:
        - {to: [{operation: {ports: ['9090'], paths: [/admin/*]}}]}
exchanges:
  - request: {url: http://api.example.internal/web/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%77eb/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /%77eb/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web%2Fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /web%2Fa, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web%2fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /web%2fa, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web%5Ca}
    outcomes: [{status: 200, reached: production/api:9090, path: /web%5Ca, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web\a}
    outcomes: [{status: 200, reached: production/api:9090, path: /web\a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal//web/a}
    outcomes: [{status: 200, reached: production/api:9090, path: //web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/web//a}
    outcomes: [{status: 200, reached: production/web:9090, path: /web//a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/../web/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/../web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/%2e%2E/web/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/%2e%2E/web/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/admin/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/%61dmin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /%61dmin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/admin%2Fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin%2Fa, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal//admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: //admin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/./admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /./admin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/..%2Fadmin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/..%2Fadmin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x//../admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x//../admin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%2561dmin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /%2561dmin/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%00}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%00, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a?q=%00}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?q=%00, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/../a}
    outcomes: [{status: 200, reached: production/api:9090, path: /../a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/.}
    outcomes: [{status: 200, reached: production/api:9090, path: /a/., principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%20b%7e%3f}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%20b%7e%3f, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%zz}
    outcomes: [{status: 200, reached: production/api:9090, path: /a%zz, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a?x=//%61/../b}
    outcomes: [{status: 200, reached: production/api:9090, path: /a?x=//%61/../b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {from: production/web, url: http://api/%61dmin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /%61dmin/a, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api//admin/a}
    outcomes: [{status: 200, reached: production/api:9090, path: //admin/a, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api/admin%2Fa}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin%2Fa, principal: cluster.local/ns/production/sa/web}]
