# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Prefixes, regular expressions in RE2 syntax, ignoreUriCase, rewrites, redirects and direct responses
manifests:
  - apiVersion: v1
    kind: Service
    metadata:
      name: edge
      namespace: istio-ingress
    spec:
      type: LoadBalancer
      loadBalancerSourceRanges:
        - 10.0.0.0/8
      selector:
        istio: ingressgateway
      ports:
        - {name: http, port: 80}
  - apiVersion: networking.istio.io/v1
    kind: Gateway
    metadata:
      name: edge
      namespace: istio-ingress
    spec:
      selector:
        istio: ingressgateway
      servers:
        - {port: {number: 80, name: http, protocol: HTTP}, hosts: ['*']}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: routes
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - api.example.internal
      http:
        - {match: [{uri: {regex: '/id/[[:digit:]]+'}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: (?i)/loud/\pL+}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /Case}, ignoreUriCase: true}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {regex: /Regex}, ignoreUriCase: true}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /%7Euser}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {prefix: /strip}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}], rewrite: {uri: /}}
        - {match: [{uri: {regex: /whole/.*}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}], rewrite: {uri: /new}}
        - {match: [{uri: {prefix: /swap/}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}], rewrite: {uriRegexRewrite: {match: '^/swap/([^/]+)/(.*)$', rewrite: /\2/\1}}}
        - {match: [{uri: {prefix: /dots}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}], rewrite: {uri: /a/..}}
        - {match: [{uri: {exact: /moved}}], redirect: {uri: /id/1}}
        - {match: [{uri: {exact: /fixed}}], directResponse: {status: 200, body: {string: fixed}}}
        - {match: [{uri: {exact: /gone}}], directResponse: {status: 410}}
        - {match: [{uri: {exact: /fault}}], fault: {abort: {httpStatus: 418, percentage: {value: 100}}}, route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /no-service}}], route: [{destination: {host: absent.production.svc.cluster.local, port: {number: 80}}}]}
        - {match: [{uri: {exact: /no-port}}], route: [{destination: {host: api.production.svc.cluster.local, port: {number: 82}}}]}
        - {match: [{uri: {exact: /report}}], route: [{destination: {host: report.jobs.svc.cluster.local, port: {number: 80}}}]}
exchanges:
  - request: {url: http://api.example.internal/id/12}
    outcomes: [{status: 200, reached: production/web:9090, path: /id/12, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/id/12?q=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /id/12?q=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/id/12/x}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/x/id/12}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/LOUD/abc}
    outcomes: [{status: 200, reached: production/web:9090, path: /LOUD/abc, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/cASEs}
    outcomes: [{status: 200, reached: production/web:9090, path: /cASEs, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/Regex}
    outcomes: [{status: 200, reached: production/web:9090, path: /Regex, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/regex}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/%7Euser}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/~user}
    outcomes: [{status: 404}]
  - request: {url: http://api.example.internal/strip}
    outcomes: [{status: 200, reached: production/web:9090, path: /, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/strip/x}
    outcomes: [{status: 200, reached: production/web:9090, path: //x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/stripe}
    outcomes: [{status: 200, reached: production/web:9090, path: /e, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/whole/x?q=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /new?q=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/swap/a/b/c?q=1}
    outcomes: [{status: 200, reached: production/web:9090, path: /b/c/a?q=1, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/dots/x}
    outcomes: [{status: 200, reached: production/web:9090, path: /x, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://api.example.internal/moved?q=1}
    outcomes: [{status: 301, headers: {location: http://api.example.internal/id/1?q=1}}]
  - request: {url: http://api.example.internal/fixed}
    outcomes: [{status: 200, body: fixed}]
  - request: {url: http://api.example.internal/gone}
    outcomes: [{status: 410}]
  - request: {url: http://api.example.internal/fault}
    outcomes: [{status: 418, body: fault filter abort}]
  - request: {url: http://api.example.internal/no-service}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/no-port}
    outcomes: [{status: 503}]
  - request: {url: http://api.example.internal/report}
    outcomes: [{status: 200, reached: jobs/report:9090, path: /report, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
