# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Policies for the mesh, a namespace and a workload, an empty one, a dry run, and one on a pod with no sidecar
manifests:
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: default
      namespace: istio-system
    spec:
      mtls:
        mode: PERMISSIVE
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: admin
      namespace: istio-system
    spec:
      action: DENY
      rules:
        - {to: [{operation: {paths: [/admin], ports: ['9090']}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: nothing
      namespace: production
    spec: {}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: api
      namespace: istio-system
    spec:
      selector:
        matchLabels: {app: api}
      rules:
        - {from: [{source: {serviceAccounts: [jobs/report]}}]}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: nothing
      namespace: legacy
    spec: {}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: dry-run
      namespace: jobs
      annotations:
        istio.io/dry-run: 'true'
    spec: {}
exchanges:
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://api.production/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/api, url: http://web.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/api, url: http://report.jobs/}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /, principal: cluster.local/ns/production/sa/api}]
  - request: {from: production/api, url: http://report.jobs/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://web.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://report.jobs/}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /}]
  - request: {from: legacy/cron, url: http://report.jobs/admin}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: http://cron.legacy/admin}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /admin}]
