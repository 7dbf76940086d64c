# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: 'Peer.cidr: two databases on one port, a range that two workloads share, and ranges on the ports of Services and hosts'
manifests:
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: report.tcp-5432
      namespace: jobs
    spec:
      addresses:
        - 10.0.1.0/24
        - 10.0.2.0/24
      exportTo:
        - '.'
      hosts:
        - tcp-5432.report.jobs.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-5432, number: 5432, protocol: TCP}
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
        - {hosts: ['*/*.svc.cluster.local', ./api.pay.test, ./tcp-5432.report.jobs.keelson.invalid]}
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      workloadSelector:
        labels: {cdk8s.io/metadata.addr: platform-report-c861638c}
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
      name: api.tcp-5432
      namespace: production
    spec:
      addresses:
        - 10.0.1.0/24
        - 10.0.2.5/32
      exportTo:
        - '.'
      hosts:
        - tcp-5432.api.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-5432, number: 5432, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tcp-443
      namespace: production
    spec:
      addresses:
        - 10.0.3.0/24
      exportTo:
        - '.'
      hosts:
        - tcp-443.web.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-443, number: 443, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tcp-5432
      namespace: production
    spec:
      addresses:
        - 10.0.1.0/24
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
        - 10.0.3.0/24
      exportTo:
        - '.'
      hosts:
        - tcp-80.web.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-80, number: 80, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tls-443
      namespace: production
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
      name: web.egress
      namespace: production
    spec:
      egress:
        - {hosts: ['*/*.svc.cluster.local', ./api.pay.test, ./tcp-443.web.production.keelson.invalid, ./tcp-5432.web.production.keelson.invalid, ./tcp-80.web.production.keelson.invalid]}
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      workloadSelector:
        labels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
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
      name: report.egress
      namespace: jobs
    spec:
      egress:
        - {ports: [{port: 5432, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.1.0/24}}, {ipBlock: {cidr: 10.0.2.0/24}}]}
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}}, {ipBlock: {cidr: ::/0, except: [fc00::/7, fe80::/10]}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
      policyTypes:
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: api.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 5432, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.1.0/24}}, {ipBlock: {cidr: 10.0.2.5/32}}]}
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
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.3.0/24}}]}
        - {ports: [{port: 5432, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.1.0/24}}]}
        - {ports: [{port: 80, protocol: TCP}], to: [{ipBlock: {cidr: 10.0.3.0/24}}]}
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}}, {ipBlock: {cidr: ::/0, except: [fc00::/7, fe80::/10]}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: production/api, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: production/api, url: tcp://10.0.2.5:5432}
    outcomes: [{reached: outside/10.0.2.5:5432}]
  - request: {from: jobs/report, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: jobs/report, url: tcp://10.0.2.5:5432}
    outcomes: [{reached: outside/10.0.2.5:5432}]
  - request: {from: jobs/report, url: tcp://10.0.3.5:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://orders.db.internal:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: production/web, url: https://search.vpc.internal/}
    outcomes: [{status: 200, reached: outside/10.0.3.5:443, path: /}]
  - request: {from: production/web, url: http://10.0.3.5/a}
    outcomes: [{status: 200, reached: outside/10.0.3.5:80, path: /a}]
  - request: {from: production/web, url: https://api.pay.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.1:443, path: /}]
  - request: {from: production/web, url: tcp://10.0.2.5:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: https://api.mail.test/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://10.0.1.5/}
    outcomes: [{status: 502}]
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: tcp://api:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: production/api, url: tcp://10.0.3.5:5432}
    outcomes: [{reached: outside/10.0.3.5:5432}]
