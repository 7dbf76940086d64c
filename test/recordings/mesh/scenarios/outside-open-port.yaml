# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: A TCP ServiceEntry without addresses opens its port to every address, and one for a wildcard host does not
manifests:
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: default
      namespace: istio-system
    spec:
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: any
      namespace: production
    spec:
      hosts:
        - db.invalid
      ports:
        - {name: port, number: 5432, protocol: TCP}
      resolution: NONE
      exportTo:
        - '.'
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: pay
      namespace: jobs
    spec:
      hosts:
        - '*.pay.test'
      ports:
        - {name: port, number: 443, protocol: HTTPS}
      resolution: NONE
      exportTo:
        - production
exchanges:
  - request: {from: production/web, url: https://api.pay.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.1:443, path: /}]
  - request: {from: production/web, url: https://files.pay.test/}
    outcomes: [{status: 200, reached: outside/203.0.113.2:443, path: /}]
  - request: {from: production/web, url: https://api.mail.test/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: https://api.pay.test:8443/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api.pay.test/a}
    outcomes: [{status: 502}]
  - request: {from: production/web, url: http://api.mail.test/a}
    outcomes: [{status: 502}]
  - request: {from: production/web, url: tcp://api.pay.test:443}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://api.mail.test:443}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: tcp://10.0.1.5:5432}
    outcomes: [{reached: outside/10.0.1.5:5432}]
  - request: {from: production/web, url: tcp://10.0.2.5:5432}
    outcomes: [{reached: outside/10.0.2.5:5432}]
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
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: tcp://10.0.2.5:5432}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://10.0.3.5/a}
    outcomes: [{status: 502}]
