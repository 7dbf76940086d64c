# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Routes are tried in order, by whole segments, exact paths, headers and methods
manifests:
  - apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      annotations:
        alb.ingress.kubernetes.io/group.name: keelson-internal
        alb.ingress.kubernetes.io/healthcheck-path: /healthz/ready
        alb.ingress.kubernetes.io/healthcheck-port: '15021'
        alb.ingress.kubernetes.io/listen-ports: '[{"HTTP":80}]'
        alb.ingress.kubernetes.io/scheme: internal
        alb.ingress.kubernetes.io/target-group-attributes: deregistration_delay.timeout_seconds=30
        alb.ingress.kubernetes.io/target-type: ip
      name: production.entry
      namespace: istio-ingress
    spec:
      ingressClassName: alb
      rules:
        - {host: api.example.internal, http: {paths: [{backend: {service: {name: istio-ingressgateway, port: {number: 80}}}, path: /, pathType: Prefix}]}}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.entry.report
      namespace: jobs
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: entry.web
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: entry
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/istio-ingress/sa/istio-ingressgateway]}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: entry
      namespace: production
    spec:
      selector:
        app: istio-ingressgateway
        istio: ingressgateway
      servers:
        - {hosts: [production/api.example.internal], port: {name: http, number: 80, protocol: HTTP}}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: entry
      namespace: production
    spec:
      gateways:
        - production/entry
      hosts:
        - api.example.internal
      http:
        - {match: [{headers: {x-beta: {exact: 'true'}}, uri: {exact: /a}}, {headers: {x-beta: {exact: 'true'}}, uri: {prefix: /a/}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a}}, {uri: {prefix: /a/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /exact}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{method: {regex: POST|PUT}, uri: {exact: /write}}, {method: {regex: POST|PUT}, uri: {prefix: /write/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /v1.0}}, {uri: {prefix: /v1.0/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /~user}}, {uri: {prefix: /~user/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /a%20b}}, {uri: {prefix: /a%20b/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{headers: {x-beta: {exact: 'true'}, x-team: {exact: docs}}, uri: {prefix: /}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 81}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/web:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/x}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a?q=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /a?q=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact}
    outcomes: [{status: 200, reached: production/web:9090, path: /exact, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact?q=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /exact?q=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/v1.0/x}
    outcomes: [{status: 200, reached: production/web:9090, path: /v1.0/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/~user/x}
    outcomes: [{status: 200, reached: production/web:9090, path: /~user/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a%20b}
    outcomes: [{status: 200, reached: production/web:9090, path: /a%20b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/ab}
    outcomes: [{status: 200, reached: production/api:9090, path: /ab, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/A}
    outcomes: [{status: 200, reached: production/api:9090, path: /A, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact/}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact/, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/exact/x}
    outcomes: [{status: 200, reached: production/api:9090, path: /exact/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/write}
    outcomes: [{status: 200, reached: production/api:9090, path: /write, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/v1x0}
    outcomes: [{status: 200, reached: production/api:9090, path: /v1x0, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%7Euser}
    outcomes: [{status: 200, reached: production/web:9090, path: /~user, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/%61/x}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/../b}
    outcomes: [{status: 200, reached: production/api:9090, path: /b, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/x, headers: {x-beta: 'true'}}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /a/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/a/x, headers: {x-beta: 'TRUE'}}
    outcomes: [{status: 200, reached: production/web:9090, path: /a/x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: POST, url: http://api.example.internal/write/1}
    outcomes: [{status: 200, reached: production/web:9090, path: /write/1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: PUT, url: http://api.example.internal/write}
    outcomes: [{status: 200, reached: production/web:9090, path: /write, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {method: DELETE, url: http://api.example.internal/write}
    outcomes: [{status: 200, reached: production/api:9090, path: /write, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x, headers: {x-team: docs, x-beta: 'true'}}
    outcomes: [{status: 200, reached: production/api:9092, path: /x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x, headers: {x-team: docs}}
    outcomes: [{status: 200, reached: production/api:9090, path: /x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
