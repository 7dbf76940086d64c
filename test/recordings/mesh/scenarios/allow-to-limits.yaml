# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Methods and path prefixes add up, leave TCP ports closed, and hold on a port that names no protocol
manifests:
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      annotations:
        keelson/limited-call: 'true'
      name: jobs.report.to.api
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {paths: [/reports, /reports/*], ports: ['9090', '9092']}}]}
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {ports: ['9094']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      annotations:
        keelson/limited-call: 'true'
      name: jobs.report.to.web
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}], to: [{operation: {methods: [GET], ports: ['9090']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      annotations:
        keelson/limited-call: 'true'
      name: production.web.to.api
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/web]}}], to: [{operation: {methods: [GET], paths: [/stock, /stock/*], ports: ['9090', '9092']}}]}
        - {from: [{source: {principals: [cluster.local/ns/production/sa/web]}}], to: [{operation: {methods: [POST], paths: [/orders, /orders/*], ports: ['9090']}}]}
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
        - {ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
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
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: jobs}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}}}], ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}]}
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
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}}], ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}]}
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
        - {ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: production/web, method: POST, url: http://api/orders}
    outcomes: [{status: 200, reached: production/api:9090, path: /orders, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, method: POST, url: http://api/orders/1}
    outcomes: [{status: 200, reached: production/api:9090, path: /orders/1, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, method: POST, url: http://api/orders?id=1}
    outcomes: [{status: 200, reached: production/api:9090, path: /orders?id=1, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api/stock}
    outcomes: [{status: 200, reached: production/api:9090, path: /stock, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api:81/stock/1}
    outcomes: [{status: 200, reached: production/api:9092, path: /stock/1, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api/orders}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api/stock}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api:81/orders}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api/orders-old}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api/orders/../admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, method: POST, url: http://api/orders/%2e%2e/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: tcp://api:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://web.production/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: POST, url: http://web.production/a}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://web.production:80}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, method: PUT, url: http://api.production/reports/1}
    outcomes: [{status: 200, reached: production/api:9090, path: /reports/1, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, method: POST, url: http://api.production/orders}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
