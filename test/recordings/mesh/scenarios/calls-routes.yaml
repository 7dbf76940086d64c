# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A mesh VirtualService acts in the caller's sidecar, so not for a caller without one
manifests:
  - apiVersion: security.istio.io/v1
    kind: PeerAuthentication
    metadata:
      name: default
      namespace: istio-system
    spec:
      mtls:
        mode: PERMISSIVE
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: api
      namespace: production
    spec:
      hosts:
        - api
      http:
        - {match: [{uri: {prefix: /report}}], rewrite: {uri: /moved}, route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /labels}, sourceLabels: {app: web}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /namespace}, sourceNamespace: jobs}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {match: [{uri: {prefix: /port}, port: 81}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /same-port}}], route: [{destination: {host: web}}]}
        - {match: [{uri: {prefix: /fixed}}], directResponse: {status: 204}}
exchanges:
  - request: {from: production/web, url: http://api.production/report/x}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /moved/x, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production/labels}
    outcomes: [{status: 200, reached: production/api:9092, path: /labels, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production/namespace}
    outcomes: [{status: 404}]
  - request: {from: production/web, url: http://api.production/port}
    outcomes: [{status: 404}]
  - request: {from: production/web, url: http://api.production/same-port}
    outcomes: [{status: 200, reached: production/web:9090, path: /same-port, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production/fixed}
    outcomes: [{status: 204}]
  - request: {from: production/web, url: http://api.production/unmatched}
    outcomes: [{status: 404}]
  - request: {from: production/web, url: http://api.production:81/port}
    outcomes: [{status: 200, reached: production/web:9090, path: /port, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production:81/same-port}
    outcomes: [{status: 503}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: jobs/report, url: http://api.production/report/x}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /moved/x, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/labels}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, url: http://api.production/namespace}
    outcomes: [{status: 200, reached: production/api:9092, path: /namespace, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/port}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, url: http://api.production/same-port}
    outcomes: [{status: 200, reached: production/web:9090, path: /same-port, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production/fixed}
    outcomes: [{status: 204}]
  - request: {from: jobs/report, url: http://api.production/unmatched}
    outcomes: [{status: 404}]
  - request: {from: jobs/report, url: http://api.production:81/port}
    outcomes: [{status: 200, reached: production/web:9090, path: /port, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production:81/same-port}
    outcomes: [{status: 503}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: legacy/cron, url: http://api.production/report/x}
    outcomes: [{status: 200, reached: production/api:9090, path: /report/x}]
  - request: {from: legacy/cron, url: http://api.production/labels}
    outcomes: [{status: 200, reached: production/api:9090, path: /labels}]
  - request: {from: legacy/cron, url: http://api.production/namespace}
    outcomes: [{status: 200, reached: production/api:9090, path: /namespace}]
  - request: {from: legacy/cron, url: http://api.production/port}
    outcomes: [{status: 200, reached: production/api:9090, path: /port}]
  - request: {from: legacy/cron, url: http://api.production/same-port}
    outcomes: [{status: 200, reached: production/api:9090, path: /same-port}]
  - request: {from: legacy/cron, url: http://api.production/fixed}
    outcomes: [{status: 200, reached: production/api:9090, path: /fixed}]
  - request: {from: legacy/cron, url: http://api.production/unmatched}
    outcomes: [{status: 200, reached: production/api:9090, path: /unmatched}]
  - request: {from: legacy/cron, url: http://api.production:81/port}
    outcomes: [{status: 200, reached: production/api:9092, path: /port}]
  - request: {from: legacy/cron, url: http://api.production:81/same-port}
    outcomes: [{status: 200, reached: production/api:9092, path: /same-port}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
