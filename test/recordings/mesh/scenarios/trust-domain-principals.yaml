# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Which ways to write a principal match under another trust domain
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
        meshConfig: {trustDomain: corp.example}
        seccompProfile: {type: RuntimeDefault}
        topologySpreadConstraints: [{labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}, {labelSelector: {matchLabels: {app: istiod}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: api
      namespace: production
    spec:
      selector:
        matchLabels: {app: api}
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {paths: [/0]}}]}
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/*]}}], to: [{operation: {paths: [/1]}}]}
        - {from: [{source: {principals: [cluster.local/ns/jobs/*]}}], to: [{operation: {paths: [/2]}}]}
        - {from: [{source: {principals: [cluster.local/*]}}], to: [{operation: {paths: [/3]}}]}
        - {from: [{source: {principals: [corp.example/ns/jobs/sa/report]}}], to: [{operation: {paths: [/4]}}]}
        - {from: [{source: {principals: [corp.example/ns/jobs/*]}}], to: [{operation: {paths: [/5]}}]}
        - {from: [{source: {principals: ['*/ns/jobs/sa/report']}}], to: [{operation: {paths: [/6]}}]}
        - {from: [{source: {principals: [other.example/ns/jobs/sa/report]}}], to: [{operation: {paths: [/7]}}]}
        - {from: [{source: {principals: [spiffe://corp.example/ns/jobs/sa/report]}}], to: [{operation: {paths: [/8]}}]}
exchanges:
  - request: {from: jobs/report, url: http://api.production/0}
    outcomes: [{status: 200, reached: production/api:9090, path: /0, principal: corp.example/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/1}
    outcomes: [{status: 200, reached: production/api:9090, path: /1, principal: corp.example/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/2}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/3}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/4}
    outcomes: [{status: 200, reached: production/api:9090, path: /4, principal: corp.example/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/5}
    outcomes: [{status: 200, reached: production/api:9090, path: /5, principal: corp.example/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/6}
    outcomes: [{status: 200, reached: production/api:9090, path: /6, principal: corp.example/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/7}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://api.production/8}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
