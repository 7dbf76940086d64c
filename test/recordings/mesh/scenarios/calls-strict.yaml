# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Short and full names, over HTTP and TCP, in a strict mesh
manifests: []
exchanges:
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production.svc/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://API.Production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://api.production.svc.cluster.local./}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: production/web, url: http://absent.production/}
    outcomes: [{failure: unresolved}]
  - request: {from: production/web, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: production/web, url: tcp://api.production:80}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://web.production:80}
    outcomes: [{reached: production/web:9090}]
  - request: {from: production/web, url: http://cron.legacy/}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /}]
  - request: {from: production/web, url: tcp://cron.legacy:5432}
    outcomes: [{reached: legacy/cron:9094}]
  - request: {from: jobs/report, url: http://api/}
    outcomes: [{failure: unresolved}]
  - request: {from: jobs/report, url: http://api.production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local:81/}
    outcomes: [{status: 200, reached: production/api:9092, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://API.Production/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://api.production.svc.cluster.local./}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/jobs/sa/report}]
  - request: {from: jobs/report, url: http://absent.production/}
    outcomes: [{failure: unresolved}]
  - request: {from: jobs/report, url: tcp://api.production:5432}
    outcomes: [{reached: production/api:9094}]
  - request: {from: jobs/report, url: tcp://api.production:80}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://web.production:80}
    outcomes: [{reached: production/web:9090}]
  - request: {from: jobs/report, url: http://cron.legacy/}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /}]
  - request: {from: jobs/report, url: tcp://cron.legacy:5432}
    outcomes: [{reached: legacy/cron:9094}]
  - request: {from: legacy/cron, url: http://api/}
    outcomes: [{failure: unresolved}]
  - request: {from: legacy/cron, url: http://api.production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production.svc/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local:81/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://API.Production/}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://api.production.svc.cluster.local./}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://absent.production/}
    outcomes: [{failure: unresolved}]
  - request: {from: legacy/cron, url: tcp://api.production:5432}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: tcp://api.production:80}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: tcp://web.production:80}
    outcomes: [{failure: closed}]
  - request: {from: legacy/cron, url: http://cron.legacy/}
    outcomes: [{status: 200, reached: legacy/cron:9090, path: /}]
  - request: {from: legacy/cron, url: tcp://cron.legacy:5432}
    outcomes: [{reached: legacy/cron:9094}]
