# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A scraper with no sidecar gets merged metrics from strict pods that admit only one caller. A Service stands in for discovery
manifests:
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.web.to.api
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/web]}}], to: [{operation: {ports: ['9090', '9092', '9094']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: api
      namespace: production
    spec:
      minReadySeconds: 0
      progressDeadlineSeconds: 600
      replicas: 1
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      strategy:
        rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
        type: RollingUpdate
      template:
        metadata: {annotations: {prometheus.io/scrape: 'true', prometheus.io/port: '9092', prometheus.io/path: /metrics}, labels: {app: api, cdk8s.io/metadata.addr: platform-api-c8fa624f}}
        spec: {automountServiceAccountToken: false, containers: [{image: example/api:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: api, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}
  - apiVersion: v1
    kind: Service
    metadata:
      name: api-metrics
      namespace: production
    spec:
      selector:
        app: api
      ports:
        - {name: http-15020, port: 15020}
        - {name: http-15090, port: 15090}
  - apiVersion: v1
    kind: Service
    metadata:
      name: web-metrics
      namespace: production
    spec:
      selector:
        app: web
      ports:
        - {name: http-15020, port: 15020}
        - {name: http-15090, port: 15090}
withheld:
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: default-deny
      namespace: jobs
    spec:
      egress:
        - {ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}]}
        - {ports: [{port: 15012, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: istio-system}}, podSelector: {matchLabels: {app: istiod}}}]}
      podSelector: {}
      policyTypes:
        - Ingress
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: api.scraped-from.legacy
      namespace: production
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: legacy}}}], ports: [{port: 15020, protocol: TCP}, {port: 15090, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: default-deny
      namespace: production
    spec:
      egress:
        - {ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}]}
        - {ports: [{port: 15012, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: istio-system}}, podSelector: {matchLabels: {app: istiod}}}]}
      podSelector: {}
      policyTypes:
        - Ingress
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: production.web.to.api
      namespace: production
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}}], ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      annotations:
        keelson/calls: production/api
      name: web.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: legacy/cron, url: http://api-metrics.production:15020/stats/prometheus}
    outcomes: [{status: 200, reached: production/api:9092, path: /metrics, body: metrics of envoy and lab}]
  - request: {from: legacy/cron, url: http://api-metrics.production:15090/stats/prometheus}
    outcomes: [{status: 200, body: metrics of envoy}]
  - request: {from: legacy/cron, url: http://api.production:81/metrics}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://web-metrics.production:15020/stats/prometheus}
    outcomes: [{status: 200, body: metrics of envoy}]
