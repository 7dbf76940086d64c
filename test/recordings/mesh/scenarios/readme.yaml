# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: The README's twenty lines, with the lab's version of Istio
without:
  - Deployment jobs/report
  - Service jobs/report
  - Deployment legacy/cron
  - Service legacy/cron
  - Deployment production/web
  - Service production/web
  - Namespace jobs
  - Namespace legacy
  - ServiceAccount jobs/report
  - ServiceAccount legacy/cron
  - ServiceAccount production/api
  - ServiceAccount production/web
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
      name: production.api-entry
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: api.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: api-entry
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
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
      replicas: 2
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      strategy:
        rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
        type: RollingUpdate
      template:
        metadata: {labels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}
        spec: {automountServiceAccountToken: false, containers: [{image: example/api:1.4.2, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}, startupProbe: {failureThreshold: 3, tcpSocket: {port: 9090}}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: api-entry
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/api.example.internal], port: {name: http, number: 80, protocol: HTTP}}
  - apiVersion: v1
    kind: Service
    metadata:
      name: api
      namespace: production
    spec:
      externalIPs: []
      ports:
        - {port: 9090, targetPort: 9090}
      selector:
        cdk8s.io/metadata.addr: platform-api-c8fa624f
      type: ClusterIP
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: api-entry
      namespace: production
    spec:
      gateways:
        - production/api-entry
      hosts:
        - api.example.internal
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 9090}}}]}
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: POST, url: http://api.example.internal/orders?id=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /orders?id=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://other.example.internal/}
    outcomes: [{status: 404}]
  - request: {from: production/api, url: http://api:9090/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
