# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: 'Plain ServiceEntries and Sidecars: exportTo, egress.hosts, and a Sidecar that sets no mode beside one that does'
manifests:
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: pay
      namespace: production
    spec:
      hosts:
        - api.pay.test
      ports:
        - {name: port, number: 443, protocol: TLS}
      resolution: NONE
      exportTo:
        - '.'
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: mail
      namespace: legacy
    spec:
      hosts:
        - '*.mail.test'
      ports:
        - {name: port, number: 80, protocol: HTTP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: orders
      namespace: jobs
    spec:
      hosts:
        - orders.invalid
      ports:
        - {name: port, number: 5432, protocol: TCP}
      resolution: NONE
      addresses:
        - 10.0.1.0/24
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: default
      namespace: production
    spec:
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: api
      namespace: production
    spec:
      workloadSelector:
        labels: {app: api}
      egress:
        - {hosts: [./*]}
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: default
      namespace: jobs
    spec:
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      egress:
        - {hosts: [./*, production/*]}
exchanges:
  - request: {from: production/api, url: https://api.pay.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.1:443, path: /}]
  - request: {from: production/api, url: https://files.pay.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.2:443, path: /}]
  - request: {from: production/api, url: https://api.mail.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.4:443, path: /}]
  - request: {from: production/api, url: https://api.pay.test:8443/}
    outcomes: [{status: 200, reached: outside/203.0.113.1:8443, path: /}]
  - request: {from: production/api, url: http://api.pay.test/a}
    outcomes: [{status: 200, reached: outside/203.0.113.1:80, path: /a}]
  - request: {from: production/api, url: http://api.mail.test/a}
    outcomes: [{status: 200, reached: outside/203.0.113.4:80, path: /a}]
  - request: {from: production/api, url: tcp://api.pay.test:443}
    outcomes: [{reached: outside/203.0.113.1:443}]
  - request: {from: production/api, url: tcp://api.mail.test:443}
    outcomes: [{reached: outside/203.0.113.4:443}]
  - request: {from: production/api, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: production/api, url: tcp://10.0.2.5:5432}
    outcomes: [{reached: outside/10.0.2.5:5432}]
  - request: {from: production/api, url: http://10.0.3.5/a}
    outcomes: [{status: 200, reached: outside/10.0.3.5:80, path: /a}]
  - request: {from: production/web, url: https://api.pay.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.1:443, path: /}]
  - request: {from: production/web, url: https://files.pay.test/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: https://api.mail.test/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: https://api.pay.test:8443/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.pay.test/a}
    outcomes: [{status: 502}]
  - request: {from: production/web, url: http://api.mail.test/a}
    outcomes: [{status: 200, reached: outside/203.0.113.4:80, path: /a}]
  - request: {from: production/web, url: tcp://api.pay.test:443}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://api.mail.test:443}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: production/web, url: tcp://10.0.2.5:5432}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://10.0.3.5/a}
    outcomes: [{status: 502}]
  - request: {from: jobs/report, url: https://api.pay.test/}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: https://files.pay.test/}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: https://api.mail.test/}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: https://api.pay.test:8443/}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://api.pay.test/a}
    outcomes: [{status: 502}]
  - request: {from: jobs/report, url: http://api.mail.test/a}
    outcomes: [{status: 502}]
  - request: {from: jobs/report, url: tcp://api.pay.test:443}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://api.mail.test:443}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: jobs/report, url: tcp://10.0.2.5:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://10.0.3.5/a}
    outcomes: [{status: 502}]
  - request: {from: legacy/cron, url: https://api.mail.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.4:443, path: /}]
  - request: {from: legacy/cron, url: tcp://10.0.2.5:5432}
    outcomes: [{reached: outside/10.0.2.5:5432}]
