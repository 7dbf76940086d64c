# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: InMeshEntrypoint admits its callers alone, over HTTP and TCP
manifests:
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      annotations:
        keelson/called-service: api:80
      name: api-entry
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      annotations:
        keelson/called-service: web:80
      name: web-entry
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/*]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
exchanges:
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: production/web, url: tcp://api:5432}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: production/api, url: http://web/}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/production/sa/api}]
  - request: {from: jobs/report, url: http://web.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {url: http://api.example.internal/}
    outcomes: [{failure: refused}]
