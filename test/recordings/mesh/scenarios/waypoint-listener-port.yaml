# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A waypoint without a listener on port 15008 is used all the same, and cannot be reached
manifests:
  - apiVersion: v1
    kind: Service
    metadata:
      name: api
      namespace: production
      labels:
        istio.io/use-waypoint: waypoint
        istio.io/ingress-use-waypoint: 'true'
    spec:
      selector:
        app: api
      ports:
        - {name: http, port: 80, targetPort: 9090}
        - {name: http-docs, port: 81, targetPort: 9092}
        - {name: tcp, port: 5432, targetPort: 9094}
  - apiVersion: v1
    kind: Namespace
    metadata:
      annotations:
        kustomize.toolkit.fluxcd.io/prune: disabled
      labels:
        istio.io/dataplane-mode: ambient
        pod-security.kubernetes.io/enforce: baseline
        pod-security.kubernetes.io/enforce-version: latest
      name: production
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: keelson-istio-ambient
    spec:
      failurePolicy: Fail
      matchConstraints:
        matchPolicy: Equivalent
        namespaceSelector: {matchLabels: {istio.io/dataplane-mode: ambient}}
        objectSelector: {}
        resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods], scope: Namespaced}]
      validations:
        - {expression: '!(object.metadata.?labels[?''istio.io/dataplane-mode''].orValue('''') == ''none'') || variables.mayStayOut || (oldObject != null && oldObject.metadata.?labels[?''istio.io/dataplane-mode''].orValue('''') == ''none'')', message: 'istio.io/dataplane-mode=none would take this pod out of the mesh and its policies; remove the label, or if that is meant, label it both istio.io/dataplane-mode=none and sidecar.istio.io/inject=false', reason: Forbidden}
        - {expression: oldObject != null || object.spec.?schedulerName.orValue('') != 'fargate-scheduler' || variables.mayStayOut, message: 'Fargate runs no ztunnel, so this pod would start outside the mesh and its policies; run it on a node, or if that is meant, label it both istio.io/dataplane-mode=none and sidecar.istio.io/inject=false', reason: Forbidden}
      variables:
        - {expression: 'object.metadata.?labels.orValue({})', name: labels}
        - {expression: 'variables.labels[?''sidecar.istio.io/inject''].orValue(object.metadata.?annotations[?''sidecar.istio.io/inject''].orValue('''')) == ''false''', name: declinesSidecar}
        - {expression: 'variables.declinesSidecar || object.spec.?hostNetwork.orValue(false) || object.spec.containers.exists(c, c.name == ''istio-proxy'') || object.spec.?initContainers.orValue([]).exists(c, c.name == ''istio-proxy'')', name: mayStayOut}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: keelson-istio-ambient
    spec:
      policyName: keelson-istio-ambient
      validationActions:
        - Deny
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
        gateways: {seccompProfile: {type: RuntimeDefault}}
        global: {hub: docker.io/istio, istioNamespace: istio-system, proxy: {seccompProfile: {type: RuntimeDefault}}, tag: 1.29.6, variant: ''}
        profile: ambient
        seccompProfile: {type: RuntimeDefault}
        topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
        trustedZtunnelNamespace: kube-system
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: istio-cni
      namespace: kube-system
    spec:
      chart:
        spec: {chart: cni, sourceRef: {kind: HelmRepository, name: istio-cni}, version: 1.29.6}
      dependsOn:
        - {name: istio-base, namespace: istio-system}
      driftDetection:
        mode: enabled
      install:
        crds: CreateReplace
        remediation: {retries: 3}
      interval: 10m
      releaseName: istio-cni
      timeout: 8m
      upgrade:
        crds: CreateReplace
        remediation: {retries: 3}
      values:
        affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}
        ambient: {enableAmbientDetectionRetry: true}
        global: {hub: docker.io/istio, tag: 1.29.6, variant: ''}
        profile: ambient
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata:
      name: ztunnel
      namespace: kube-system
    spec:
      chart:
        spec: {chart: ztunnel, sourceRef: {kind: HelmRepository, name: ztunnel}, version: 1.29.6}
      dependsOn:
        - {name: istio-cni, namespace: kube-system}
        - {name: istiod, namespace: istio-system}
      driftDetection:
        mode: enabled
      install:
        crds: CreateReplace
        remediation: {retries: 3}
      interval: 10m
      releaseName: ztunnel
      timeout: 8m
      upgrade:
        crds: CreateReplace
        remediation: {retries: 3}
      values:
        affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}
        global: {hub: docker.io/istio, tag: 1.29.6, variant: ''}
        istioNamespace: istio-system
        profile: ambient
  - apiVersion: source.toolkit.fluxcd.io/v1
    kind: HelmRepository
    metadata:
      name: ztunnel
      namespace: kube-system
    spec:
      interval: 1h
      url: https://blob.istio.io/istio-release/charts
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
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: v1
    kind: Service
    metadata:
      name: api-too
      namespace: production
    spec:
      selector:
        app: api
      ports:
        - {name: http, port: 80, targetPort: 9090}
        - {name: http-docs, port: 81, targetPort: 9092}
        - {name: tcp, port: 5432, targetPort: 9094}
  - apiVersion: gateway.networking.k8s.io/v1
    kind: Gateway
    metadata:
      name: waypoint
      namespace: production
    spec:
      gatewayClassName: istio-waypoint
      listeners:
        - {name: mesh, port: 80, protocol: HTTP}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: no-admin
      namespace: production
    spec:
      targetRefs:
        - {group: '', kind: Service, name: api}
      action: DENY
      rules:
        - {to: [{operation: {paths: [/admin], ports: ['80']}}]}
exchanges:
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.production/admin}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /}]
  - request: {from: jobs/report, url: http://api.production/admin}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production/admin}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/admin}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: http://api-too.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /}]
  - request: {from: production/web, url: http://api-too.production/admin}
    outcomes: [{status: 200, reached: production/api:9090, path: /admin}]
  - request: {from: production/web, url: http://api.production:9090/, atPod: production/api}
    outcomes: [{status: 200, reached: production/api:9090, path: /}]
  - request: {from: jobs/report, url: http://api.production:9090/, atPod: production/api}
    outcomes: [{failure: closed}]
