# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A weighted mesh route, and a TCP route to another Service
manifests:
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: api
      namespace: production
    spec:
      hosts:
        - api.production.svc.cluster.local
      http:
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}, weight: 50}, {destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}, weight: 50}]}
      tcp:
        - {match: [{port: 5432, sourceLabels: {app: web}}], route: [{destination: {host: cron.legacy.svc.cluster.local, port: {number: 5432}}}]}
exchanges:
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /, principal: cluster.local/ns/production/sa/web}, {status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{reached: legacy/cron:9094}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
