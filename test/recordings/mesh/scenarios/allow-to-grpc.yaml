# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A gRPC port, whole and limited to one gRPC service's path
manifests:
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.api.to.ledger
      namespace: jobs
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/api]}}], to: [{operation: {ports: ['9092']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      annotations:
        keelson/limited-call: 'true'
      name: production.web.to.ledger
      namespace: jobs
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/web]}}], to: [{operation: {paths: [/ledger.Reader, /ledger.Reader/*], ports: ['9092']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: v1
    kind: Service
    metadata:
      name: ledger
      namespace: jobs
    spec:
      externalIPs: []
      ports:
        - {name: grpc, port: 50051, targetPort: 9092}
      selector:
        cdk8s.io/metadata.addr: platform-report-c861638c
      type: ClusterIP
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
      name: production.api.to.ledger
      namespace: jobs
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}], ports: [{port: 9092, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: production.web.to.ledger
      namespace: jobs
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}}], ports: [{port: 9092, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      annotations:
        keelson/calls: jobs/ledger
      name: api.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 9092, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}]}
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
      annotations:
        keelson/calls: jobs/ledger
      name: web.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 9092, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: production/api, method: POST, url: http://ledger.jobs:50051/ledger.Writer/Add, headers: {content-type: application/grpc}}
    outcomes: [{status: 200, reached: jobs/report:9092, path: /ledger.Writer/Add, principal: cluster.local/ns/production/sa/api}]
  - request: {from: production/web, method: POST, url: http://ledger.jobs:50051/ledger.Reader/Get, headers: {content-type: application/grpc}}
    outcomes: [{status: 200, reached: jobs/report:9092, path: /ledger.Reader/Get, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, method: POST, url: http://ledger.jobs:50051/ledger.Writer/Add, headers: {content-type: application/grpc}}
    outcomes: [{status: 200, headers: {grpc-status: '7'}}]
  - request: {from: jobs/report, method: POST, url: http://ledger:50051/ledger.Reader/Get, headers: {content-type: application/grpc}}
    outcomes: [{status: 200, headers: {grpc-status: '7'}}]
