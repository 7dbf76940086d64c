# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: report
    namespace: jobs
  spec:
    minReadySeconds: 0
    progressDeadlineSeconds: 600
    replicas: 1
    selector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template: {metadata: {labels: {app: report, cdk8s.io/metadata.addr: platform-report-c861638c}}, spec: {automountServiceAccountToken: false, containers: [{image: example/report:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: report, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}}
- apiVersion: v1
  kind: Service
  metadata:
    name: report
    namespace: jobs
  spec:
    externalIPs: []
    ports: [{name: http, port: 80, targetPort: 9090}]
    selector: {cdk8s.io/metadata.addr: platform-report-c861638c}
    type: ClusterIP
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: cron
    namespace: legacy
  spec:
    minReadySeconds: 0
    progressDeadlineSeconds: 600
    replicas: 1
    selector: {matchLabels: {cdk8s.io/metadata.addr: platform-cron-c838c1e0}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template: {metadata: {labels: {app: cron, cdk8s.io/metadata.addr: platform-cron-c838c1e0}}, spec: {automountServiceAccountToken: false, containers: [{image: example/cron:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: cron, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}}
- apiVersion: v1
  kind: Service
  metadata:
    name: cron
    namespace: legacy
  spec:
    externalIPs: []
    ports: [{name: http, port: 80, targetPort: 9090}, {name: tcp, port: 5432, targetPort: 9094}]
    selector: {cdk8s.io/metadata.addr: platform-cron-c838c1e0}
    type: ClusterIP
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: api
    namespace: production
  spec:
    minReadySeconds: 0
    progressDeadlineSeconds: 600
    replicas: 1
    selector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template: {metadata: {labels: {app: api, cdk8s.io/metadata.addr: platform-api-c8fa624f}}, spec: {automountServiceAccountToken: false, containers: [{image: example/api:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: api, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}}
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: production
  spec:
    minReadySeconds: 0
    progressDeadlineSeconds: 600
    replicas: 1
    selector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}
    strategy: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}, type: RollingUpdate}
    template: {metadata: {labels: {app: web, cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}, spec: {automountServiceAccountToken: false, containers: [{image: example/web:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: web, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}}
- apiVersion: v1
  kind: Service
  metadata:
    name: api
    namespace: production
  spec:
    externalIPs: []
    ports: [{name: http, port: 80, targetPort: 9090}, {name: http-docs, port: 81, targetPort: 9092}, {name: tcp, port: 5432, targetPort: 9094}]
    selector: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
    type: ClusterIP
- apiVersion: v1
  kind: Service
  metadata:
    name: web
    namespace: production
  spec:
    externalIPs: []
    ports: [{port: 80, targetPort: 9090}]
    selector: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
    type: ClusterIP
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
    labels: {elbv2.k8s.aws/pod-readiness-gate-inject: enabled, pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}
    name: istio-ingress
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
    labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}
    name: istio-system
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
    labels: {istio-injection: enabled, pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}
    name: jobs
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
    labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}
    name: legacy
- apiVersion: v1
  kind: Namespace
  metadata:
    annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}
    labels: {istio-injection: enabled, pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}
    name: production
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: keelson-istio-image
  spec:
    failurePolicy: Fail
    matchConstraints: {matchPolicy: Equivalent, namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, kube-public, kube-node-lease, local-path-storage]}]}, objectSelector: {}, resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: Namespaced}]}
    validations: [{expression: '!(object.spec.containers.exists(c, c.?image.orValue('''') == ''auto'') || object.spec.?initContainers.orValue([]).exists(c, c.?image.orValue('''') == ''auto''))', message: 'Istio has not replaced the image "auto", so this pod could never start; if istiod is still being installed, wait for the next try, else make sure that the pod asks a running revision for injection and that its namespace does not turn injection off', reason: Forbidden}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata:
    name: keelson-istio-sidecar
  spec:
    failurePolicy: Fail
    matchConstraints: {matchPolicy: Equivalent, namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, kube-public, kube-node-lease, local-path-storage]}]}, objectSelector: {}, resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: Namespaced}]}
    validations: [{expression: '!variables.wanted || variables.injected', messageExpression: '''this pod should have a proxy from the Istio revision "'' + variables.revision + ''" and has none; if istiod is still being installed, wait for the next try, else label the namespace istio.io/rev with a running revision and remove its label istio-injection, or label the pod sidecar.istio.io/inject=false''', reason: Forbidden}]
    variables: [{expression: 'object.metadata.?labels.orValue({})', name: labels}, {expression: 'object.metadata.?annotations.orValue({})', name: annotations}, {expression: 'namespaceObject.metadata.?labels.orValue({})', name: namespaceLabels}, {expression: '''istio-injection'' in variables.namespaceLabels ? (variables.namespaceLabels[''istio-injection''] == ''enabled'' ? ''default'' : '''') : ''istio.io/rev'' in variables.namespaceLabels ? variables.namespaceLabels[''istio.io/rev''] : ''istio.io/rev'' in variables.labels ? variables.labels[''istio.io/rev''] : variables.labels[?''sidecar.istio.io/inject''].orValue('''') == ''true'' ? ''default'' : ''''', name: revision}, {expression: 'variables.labels[?''sidecar.istio.io/inject''].orValue(variables.annotations[?''sidecar.istio.io/inject''].orValue(''''))', name: choice}, {expression: variables.revision != '' && !object.spec.?hostNetwork.orValue(false) && (variables.choice == 'true' || (variables.choice != 'false')), name: wanted}, {expression: 'variables.annotations[?''sidecar.istio.io/status''].orValue('''')', name: status}, {expression: 'object.spec.containers.exists(c, variables.status.contains(''"'' + c.name + ''"'')) || object.spec.?initContainers.orValue([]).exists(c, variables.status.contains(''"'' + c.name + ''"''))', name: injected}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: keelson-istio-image
  spec:
    policyName: keelson-istio-image
    validationActions: [Deny]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata:
    name: keelson-istio-sidecar
  spec:
    policyName: keelson-istio-sidecar
    validationActions: [Deny]
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: report
    namespace: jobs
  automountServiceAccountToken: false
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: cron
    namespace: legacy
  automountServiceAccountToken: false
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: api
    namespace: production
  automountServiceAccountToken: false
- apiVersion: v1
  kind: ServiceAccount
  metadata:
    name: web
    namespace: production
  automountServiceAccountToken: false
- apiVersion: security.istio.io/v1
  kind: PeerAuthentication
  metadata:
    name: default
    namespace: istio-system
  spec:
    mtls: {mode: STRICT}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    name: istio-ingressgateway
    namespace: istio-ingress
  spec:
    chart: {spec: {chart: gateway, sourceRef: {kind: HelmRepository, name: istio-ingressgateway}, version: 1.29.6}}
    dependsOn: [{name: istiod, namespace: istio-system}]
    driftDetection: {mode: enabled}
    install: {crds: CreateReplace, remediation: {retries: 3}}
    interval: 10m
    releaseName: istio-ingressgateway
    timeout: 8m
    upgrade: {crds: CreateReplace, remediation: {retries: 3}}
    values: {autoscaling: {maxReplicas: 5, minReplicas: 2}, podAnnotations: {proxy.istio.io/config: "gatewayTopology:\n  numTrustedProxies: 1\nterminationDrainDuration: 90s\n"}, podDisruptionBudget: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow}, securityContext: {seccompProfile: {type: RuntimeDefault}, sysctls: [{name: net.ipv4.ip_unprivileged_port_start, value: '0'}]}, service: {type: ClusterIP}, terminationGracePeriodSeconds: 100, topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istio-ingressgateway, istio: ingressgateway}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istio-ingressgateway, istio: ingressgateway}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata:
    name: istio-ingressgateway
    namespace: istio-ingress
  spec:
    interval: 1h
    url: https://blob.istio.io/istio-release/charts
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    name: istio-base
    namespace: istio-system
  spec:
    chart: {spec: {chart: base, sourceRef: {kind: HelmRepository, name: istio-base}, version: 1.29.6}}
    driftDetection: {ignore: [{paths: [/webhooks/0/failurePolicy, /webhooks/0/clientConfig/caBundle], target: {kind: ValidatingWebhookConfiguration}}], mode: enabled}
    install: {crds: CreateReplace, remediation: {retries: 3}}
    interval: 10m
    releaseName: istio-base
    timeout: 8m
    upgrade: {crds: CreateReplace, remediation: {retries: 3}}
    values: {global: {istioNamespace: istio-system}}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    name: istiod
    namespace: istio-system
  spec:
    chart: {spec: {chart: istiod, sourceRef: {kind: HelmRepository, name: istiod}, version: 1.29.6}}
    dependsOn: [{name: istio-cni, namespace: kube-system}]
    driftDetection: {ignore: [{paths: [/webhooks/0/failurePolicy, /webhooks/0/clientConfig/caBundle], target: {kind: ValidatingWebhookConfiguration}}], mode: enabled}
    install: {crds: CreateReplace, remediation: {retries: 3}}
    interval: 10m
    releaseName: istiod
    timeout: 8m
    upgrade: {crds: CreateReplace, remediation: {retries: 3}}
    values: {autoscaleMax: 5, autoscaleMin: 2, cni: {enabled: true}, global: {hub: docker.io/istio, istioNamespace: istio-system, proxy: {seccompProfile: {type: RuntimeDefault}}, tag: 1.29.6}, seccompProfile: {type: RuntimeDefault}, topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata:
    name: istio-base
    namespace: istio-system
  spec:
    interval: 1h
    url: https://blob.istio.io/istio-release/charts
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata:
    name: istiod
    namespace: istio-system
  spec:
    interval: 1h
    url: https://blob.istio.io/istio-release/charts
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata:
    name: istio-cni
    namespace: kube-system
  spec:
    chart: {spec: {chart: cni, sourceRef: {kind: HelmRepository, name: istio-cni}, version: 1.29.6}}
    dependsOn: [{name: istio-base, namespace: istio-system}]
    driftDetection: {mode: enabled}
    install: {crds: CreateReplace, remediation: {retries: 3}}
    interval: 10m
    releaseName: istio-cni
    timeout: 8m
    upgrade: {crds: CreateReplace, remediation: {retries: 3}}
    values: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}]}]}}}, global: {hub: docker.io/istio, tag: 1.29.6}}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: HelmRepository
  metadata:
    name: istio-cni
    namespace: kube-system
  spec:
    interval: 1h
    url: https://blob.istio.io/istio-release/charts
