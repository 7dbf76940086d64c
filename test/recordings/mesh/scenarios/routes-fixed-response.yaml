# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: fixedResponse closes a path however it is spelt, and leaves its neighbours open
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
        - {directResponse: {status: 404}, match: [{uri: {exact: /actuator}}, {uri: {prefix: /actuator/}}, {uri: {regex: '(?i)(.*(/|%2F|%5C)\.\.)?((;[^/]*)?(/|%2F|%5C)(\.;[^/]*/)?)+actuator((/|;|%2F|%5C).*)?'}}]}
        - {directResponse: {body: {string: closed}, status: 403}, match: [{uri: {exact: /debug/vars}}, {uri: {regex: '(?i)(.*(/|%2F|%5C)\.\.)?((;[^/]*)?(/|%2F|%5C)(\.;[^/]*/)?)+debug((;[^/]*)?(/|%2F|%5C)(\.;[^/]*/)?)+vars(;[^/]*|/)*'}}]}
        - {directResponse: {body: {string: 'User-agent: *'}, status: 200}, match: [{uri: {exact: /robots.txt}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator/}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator/env}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator?a=b}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/Actuator/env}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal//actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/%61ctuator/env}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/./actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator;a=b/env}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/;a/actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/x/../actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/x/%2e%2e/actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/x/..;/actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/x/..%2Factuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/.;/actuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator%2Fenv}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator%2fenv}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/%2Factuator}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator%5Cenv}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/actuator\env}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/x%2F..%2Factuator}
    outcomes: [{status: 404}]
  - request: {method: POST, url: http://api.example.internal/debug/vars}
    outcomes: [{status: 403, body: closed}]
  - request: {method: POST, url: http://api.example.internal/debug//vars/}
    outcomes: [{status: 403, body: closed}]
  - request: {method: POST, url: http://api.example.internal/DEBUG;a/vars;b}
    outcomes: [{status: 403, body: closed}]
  - request: {url: http://api.example.internal/robots.txt}
    outcomes: [{status: 200, body: 'User-agent: *'}]
  - request: {url: http://api.example.internal/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/actuators}
    outcomes: [{status: 200, reached: production/api:9090, path: /actuators, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x/actuator}
    outcomes: [{status: 200, reached: production/api:9090, path: /x/actuator, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/x?next=/actuator}
    outcomes: [{status: 200, reached: production/api:9090, path: /x?next=/actuator, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/debug/vars/more}
    outcomes: [{status: 200, reached: production/api:9090, path: /debug/vars/more, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
