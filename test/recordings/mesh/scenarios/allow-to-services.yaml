# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Whole Services and single ports, over HTTP and TCP, in one namespace and across
manifests:
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: jobs.report.to.api
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {ports: ['9094']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: jobs.report.to.web
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {ports: ['9090']}}]}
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
      annotations:
        keelson/calls: production/api,production/web
      name: report.egress
      namespace: jobs
    spec:
      egress:
        - {ports: [{port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
        - {ports: [{port: 9090, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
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
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}], ports: [{port: 9094, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: jobs.report.to.web
      namespace: production
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}], ports: [{port: 9090, protocol: TCP}]}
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
        keelson/calls: legacy/cron,production/api
      name: web.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 9090, protocol: TCP}, {port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: legacy}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-cron-c838c1e0}}}]}
        - {ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, method: DELETE, url: http://api:81/a}
    outcomes: [{status: 200, reached: production/api:9092, path: /a, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: tcp://api:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: production/web, url: http://cron.legacy/}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: http://web.production/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: tcp://web.production:80}
    outcomes: [{reached: production/web:9090}]
  - request: {from: production/api, url: http://web/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/api, url: tcp://web:80}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://report.jobs/}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /, principal: cluster.local/ns/production/sa/web}]
