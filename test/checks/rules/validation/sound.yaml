# One object of each kind that the validation rules cover, with many options set. The API server accepts them all.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: { app.kubernetes.io/name: web }
  annotations: { Example.com/Owner: the web team }
  finalizers: [example.com/cleanup]
spec:
  replicas: 2
  minReadySeconds: 10
  revisionHistoryLimit: 3
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, tier: front }, annotations: { prometheus.io/port: '9090' } }
    spec:
      serviceAccountName: web
      dnsPolicy: ClusterFirst
      dnsConfig: { nameservers: [10.0.0.10], searches: [shop.example.com], options: [{ name: ndots, value: '2' }] }
      hostAliases: [{ ip: 10.0.0.7, hostnames: [legacy.example.com] }]
      nodeSelector: { kubernetes.io/os: linux }
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsUser: 1000
        fsGroup: 2000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
        sysctls: [{ name: net.ipv4.ip_unprivileged_port_start, value: '0' }]
      tolerations:
        - { key: dedicated, operator: Equal, value: web, effect: NoSchedule }
        - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60 }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/arch, operator: In, values: [arm64] }] }]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              podAffinityTerm: { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: web } } }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchExpressions: [{ key: app, operator: In, values: [web] }] }
          matchLabelKeys: [pod-template-hash]
      initContainers:
        - { name: migrate, image: example.com/migrate:1 }
        - name: logs
          image: example.com/logs:1
          restartPolicy: Always
          startupProbe: { exec: { command: [/ready] } }
      containers:
        - name: web
          image: example.com/web:1
          imagePullPolicy: IfNotPresent
          ports:
            - { name: http, containerPort: 8080 }
            - { name: metrics, containerPort: 9090, protocol: TCP }
          env:
            - { name: MODE, value: live }
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: TIER, valueFrom: { fieldRef: { fieldPath: "metadata.labels['tier']" } } }
            - { name: HEAP, valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1Mi } } }
            - { name: TOKEN, valueFrom: { secretKeyRef: { name: web, key: token } } }
          envFrom: [{ prefix: WEB_, configMapRef: { name: web } }]
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: 0.5, memory: 1Gi, example.com/gpu: 1 }
          volumeMounts:
            - { name: config, mountPath: /etc/web/web.conf, subPath: web.conf, readOnly: true }
            - { name: scratch, mountPath: /tmp }
            - { name: identity, mountPath: /var/run/identity }
          livenessProbe: { httpGet: { path: /healthz, port: http, scheme: HTTP, httpHeaders: [{ name: X-Probe, value: live }] }, periodSeconds: 5 }
          readinessProbe: { tcpSocket: { port: 8080 }, successThreshold: 2 }
          startupProbe: { grpc: { port: 8080 }, failureThreshold: 30 }
          lifecycle: { preStop: { sleep: { seconds: 15 } } }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
      volumes:
        - { name: config, configMap: { name: web, defaultMode: 420, items: [{ key: web.conf, path: web.conf }] } }
        - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
        - name: identity
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 3600 }
              - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db, namespace: shop }
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Delete }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers:
        - { name: db, image: example.com/db:1, volumeMounts: [{ name: data, mountPath: /data }] }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 10Gi } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent, namespace: shop }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
  selector: { matchExpressions: [{ key: app, operator: In, values: [agent] }] }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      tolerations: [{ operator: Exists }]
      containers:
        - name: agent
          image: example.com/agent:1
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { privileged: true }
          volumeMounts: [{ name: logs, mountPath: /logs, mountPropagation: Bidirectional }]
      volumes: [{ name: logs, hostPath: { path: /var/log, type: Directory } }]
---
apiVersion: batch/v1
kind: Job
metadata: { name: import, namespace: shop }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  ttlSecondsAfterFinished: 600
  podFailurePolicy: { rules: [{ action: FailJob, onExitCodes: { containerName: import, operator: In, values: [42] } }] }
  template:
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 600
      containers: [{ name: import, image: example.com/import:1 }]
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report, namespace: shop }
spec:
  schedule: '*/15 6-18 * * MON-FRI'
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  successfulJobsHistoryLimit: 1
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{ name: report, image: example.com/report:1 }]
---
apiVersion: v1
kind: Pod
metadata: { name: debug, namespace: shop }
spec:
  hostname: debug
  containers: [{ name: shell, image: example.com/shell:1, volumeMounts: [{ name: files, mountPath: /files }] }]
  volumes: [{ name: files, persistentVolumeClaim: { claimName: files } }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web, namespace: shop }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 1k } } }
    - { type: External, external: { metric: { name: backlog }, target: { type: Value, value: 30 } } }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{ type: Percent, value: 10, periodSeconds: 60 }] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web, namespace: shop }
spec:
  maxUnavailable: 50%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app: web } }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: shop }
spec:
  selector: { app: web }
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 600 } }
  ports:
    - { name: http, port: 80, targetPort: http, appProtocol: http }
    - { name: quic, port: 80, targetPort: 8080, protocol: UDP }
---
apiVersion: v1
kind: Service
metadata: { name: edge, namespace: shop }
spec:
  type: LoadBalancer
  loadBalancerClass: service.k8s.aws/nlb
  loadBalancerSourceRanges: [10.0.0.0/8]
  externalTrafficPolicy: Local
  selector: { app: web }
  ports: [{ port: 443, nodePort: 30443 }]
---
apiVersion: v1
kind: Service
metadata: { name: db, namespace: shop }
spec: { clusterIP: None, selector: { app: db } }
---
apiVersion: v1
kind: Service
metadata: { name: mail, namespace: shop }
spec: { type: ExternalName, externalName: mail.example.com. }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: shop }
spec:
  ingressClassName: nginx
  tls: [{ hosts: ['*.example.com'], secretName: certificate }]
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: /cart, pathType: Prefix, backend: { service: { name: web, port: { name: http } } } }
          - { path: '/files//.*', pathType: ImplementationSpecific, backend: { service: { name: web, port: { number: 80 } } } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web, namespace: shop }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ namespaceSelector: {}, podSelector: { matchExpressions: [{ key: client, operator: Exists }] } }]
      ports: [{ port: http }]
  egress:
    - to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }]
      ports: [{ protocol: TCP, port: 5000, endPort: 5100 }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: files, namespace: shop }
spec:
  accessModes: [ReadWriteMany]
  storageClassName: shared
  volumeMode: Filesystem
  resources: { requests: { storage: 5Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: files }
spec:
  accessModes: [ReadWriteMany]
  capacity: { storage: 5Gi }
  persistentVolumeReclaimPolicy: Retain
  csi: { driver: efs.csi.aws.com, volumeHandle: fs-1234 }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: shared }
provisioner: efs.csi.aws.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web, namespace: shop }
data: { web.conf: listen 8080 }
binaryData: { logo.png: AAEC }
---
apiVersion: v1
kind: Secret
metadata: { name: certificate, namespace: shop }
type: kubernetes.io/tls
data: { tls.crt: AAEC }
stringData: { tls.key: not a real key }
---
apiVersion: v1
kind: Secret
metadata: { name: registry, namespace: shop }
type: kubernetes.io/dockerconfigjson
stringData: { .dockerconfigjson: '{"auths":{}}' }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: 'web:reader', namespace: shop }
rules: [{ apiGroups: [''], resources: [configmaps], resourceNames: [web], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: scraper }
rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: web, namespace: shop }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: 'web:reader' }
subjects:
  - { kind: ServiceAccount, name: web }
  - { kind: Group, name: Web Team, apiGroup: rbac.authorization.k8s.io }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: scraper }
roleRef: { kind: ClusterRole, name: scraper }
subjects: [{ kind: ServiceAccount, name: agent, namespace: shop }]
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: batch, namespace: shop }
spec:
  scopes: [Terminating]
  hard: { requests.cpu: 8, limits.memory: 16Gi, pods: 20 }
---
apiVersion: v1
kind: LimitRange
metadata: { name: bounds, namespace: shop }
spec:
  limits:
    - type: Container
      min: { cpu: 10m }
      defaultRequest: { cpu: 100m }
      default: { cpu: 500m }
      max: { cpu: 4 }
    - { type: PersistentVolumeClaim, max: { storage: 100Gi } }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: few-replicas }
spec:
  matchConstraints: { resourceRules: [{ apiGroups: [apps], apiVersions: ['*'], operations: [CREATE], resources: [deployments] }] }
  validations: [{ expression: object.spec.replicas < 10, message: too many }]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: few-replicas }
spec: { policyName: few-replicas, validationActions: [Deny] }
