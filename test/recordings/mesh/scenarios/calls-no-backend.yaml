# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A Service that selects no pod, and a port on which nothing listens
manifests:
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: default
      namespace: istio-system
    spec:
      mtls:
        mode: PERMISSIVE
  - apiVersion: v1
    kind: Service
    metadata:
      name: empty
      namespace: production
    spec:
      selector:
        app: none
      ports:
        - {name: http, port: 80}
  - apiVersion: v1
    kind: Service
    metadata:
      name: deaf
      namespace: production
    spec:
      selector:
        app: api
      ports:
        - {name: http, port: 80, targetPort: 9099}
exchanges:
  - request: {from: production/web, url: http://empty.production/}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: http://deaf.production/}
    outcomes: [{status: 503}]
  - request: {from: legacy/cron, url: http://empty.production/}
    outcomes: [{failure: refused}]
  - request: {from: legacy/cron, url: http://deaf.production/}
    outcomes: [{status: 503}]
