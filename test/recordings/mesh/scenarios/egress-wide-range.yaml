# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: 'Two limits of Peer.cidr on a port of HTTP Services: a range that holds their addresses takes their calls, and /0 is ignored'
manifests:
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.api.to.report
      namespace: jobs
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/api]}}], to: [{operation: {ports: ['9090']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: report.tcp-80
      namespace: jobs
    spec:
      addresses:
        - 0.0.0.0/0
      exportTo:
        - '.'
      hosts:
        - tcp-80.report.jobs.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-80, number: 80, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: report.tls-443
      namespace: jobs
    spec:
      exportTo:
        - '.'
      hosts:
        - api.pay.test
      location: MESH_EXTERNAL
      ports:
        - {name: tls-443, number: 443, protocol: TLS}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: report.egress
      namespace: jobs
    spec:
      egress:
        - {hosts: ['*/*.svc.cluster.local', ./api.pay.test, ./tcp-80.report.jobs.keelson.invalid]}
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      workloadSelector:
        labels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: jobs.report.to.api
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {ports: ['9090', '9092', '9094']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.api.to.web
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/api]}}], to: [{operation: {ports: ['9090']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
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
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tcp-5432
      namespace: production
    spec:
      addresses:
        - 10.0.0.0/8
      exportTo:
        - '.'
      hosts:
        - tcp-5432.web.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-5432, number: 5432, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tcp-80
      namespace: production
    spec:
      addresses:
        - 10.0.0.0/8
      exportTo:
        - '.'
      hosts:
        - tcp-80.web.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-80, number: 80, protocol: TCP}
      resolution: NONE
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
      name: production.api.to.report
      namespace: jobs
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}], ports: [{port: 9090, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      annotations:
        keelson/calls: production/api
      name: report.egress
      namespace: jobs
    spec:
      egress:
        - {ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
        - {ports: [{port: 80, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0}}]}
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}}, {ipBlock: {cidr: ::/0, except: [fc00::/7, fe80::/10]}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
      policyTypes:
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      annotations:
        keelson/calls: jobs/report,production/web
      name: api.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 9090, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}]}
        - {ports: [{port: 9090, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Egress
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
      name: jobs.report.to.api
      namespace: production
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}], ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: production.api.to.web
      namespace: production
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}], ports: [{port: 9090, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Ingress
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
        - {ports: [{port: 5432, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.0.0/8}}]}
        - {ports: [{port: 80, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.0.0/8}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: production/web, url: http://10.0.3.5/a}
    outcomes: [{status: 200, reached: outside/10.0.3.5:80, path: /a}]
  - request: {from: production/web, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: production/web, url: http://api/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://api:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: production/api, url: http://report.jobs/}
    outcomes: [{failure: closed}]
  - request: {from: production/api, url: http://web/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/production/sa/api}]
  - request: {from: jobs/report, url: http://api.mail.test/a}
    outcomes: [{status: 502}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
