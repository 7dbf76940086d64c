# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: includeInboundPorts leaves out the other ports, and excludeOutboundPorts makes a caller send plaintext
manifests:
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
        metadata: {annotations: {traffic.sidecar.istio.io/includeInboundPorts: '9090,9094'}, labels: {app: api, cdk8s.io/metadata.addr: platform-api-c8fa624f}}
        spec: {automountServiceAccountToken: false, containers: [{image: example/api:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: api, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      namespace: production
    spec:
      minReadySeconds: 0
      progressDeadlineSeconds: 600
      replicas: 1
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      strategy:
        rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
        type: RollingUpdate
      template:
        metadata: {annotations: {traffic.sidecar.istio.io/excludeOutboundPorts: '80,81'}, labels: {app: web, cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}
        spec: {automountServiceAccountToken: false, containers: [{image: example/web:1.0.0, imagePullPolicy: Always, name: main, ports: [{containerPort: 9090}, {containerPort: 9092}, {containerPort: 9094}], resources: {limits: {cpu: 1500m, memory: 2048Mi}, requests: {cpu: 1000m, memory: 512Mi}}, securityContext: {allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, runAsNonRoot: true}}], dnsPolicy: ClusterFirst, hostNetwork: false, restartPolicy: Always, securityContext: {fsGroupChangePolicy: Always, runAsNonRoot: true}, serviceAccountName: web, setHostnameAsFQDN: false, terminationGracePeriodSeconds: 30}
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
        - {match: [{uri: {prefix: /tcp}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 5432}}}]}
        - {match: [{uri: {prefix: /docs}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/docs}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production:81/}
    outcomes: [{status: 503}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
