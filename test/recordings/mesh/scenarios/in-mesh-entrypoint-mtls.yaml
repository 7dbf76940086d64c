# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: InMeshEntrypoint's mtls makes its pods strict in a permissive mesh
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
        - {from: [{source: {principals: [cluster.local/ns/jobs/sa/report]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: api-entry
      namespace: production
    spec:
      mtls:
        mode: STRICT
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: default
      namespace: istio-system
    spec:
      mtls:
        mode: PERMISSIVE
exchanges:
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://web.production/}
    outcomes: [{status: 403, body: 'RBAC: access denied'}]
