# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Regular expressions that RE2 cannot read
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
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: unclosed
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - unclosed.example.internal
      http:
        - {match: [{uri: {regex: /(a}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: lookahead
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - lookahead.example.internal
      http:
        - {match: [{uri: {regex: /(?!b).*}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: backreference
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - backreference.example.internal
      http:
        - {match: [{uri: {regex: /(a)\1?}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: header
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - header.example.internal
      http:
        - {match: [{headers: {x-team: {regex: '['}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: star
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - star.example.internal
      http:
        - {match: [{headers: {x-team: {regex: '*'}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: without
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - without.example.internal
      http:
        - {match: [{withoutHeaders: {x-team: {regex: '['}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: query
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - query.example.internal
      http:
        - {match: [{queryParams: {q: {regex: (}}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}]}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: rewrite
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - rewrite.example.internal
      http:
        - {match: [{uri: {prefix: /}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}], rewrite: {uriRegexRewrite: {match: (, rewrite: /}}}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
  - apiVersion: networking.istio.io/v1
    kind: VirtualService
    metadata:
      name: origin
      namespace: production
    spec:
      gateways:
        - istio-ingress/edge
      hosts:
        - origin.example.internal
      http:
        - {match: [{uri: {prefix: /}}], route: [{destination: {host: web.production.svc.cluster.local, port: {number: 80}}}], corsPolicy: {allowOrigins: [{regex: (}]}}
        - {route: [{destination: {host: api.production.svc.cluster.local, port: {number: 80}}}]}
refused:
  VirtualService production/unclosed: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "uri": error parsing regexp: missing closing ): `/(a`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/lookahead: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "uri": error parsing regexp: invalid or unsupported Perl syntax: `(?!`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/backreference: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "uri": error parsing regexp: invalid escape sequence: `\1`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/header: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "headers": error parsing regexp: missing closing ]: `[`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/star: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "headers": error parsing regexp: missing argument to repetition operator: `*`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/without: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "withoutHeaders": error parsing regexp: missing closing ]: `[`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/query: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "queryParams": error parsing regexp: missing closing ): `(`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
  VirtualService production/rewrite: |-
    admission webhook "validation.istio.io" denied the request: configuration is invalid: UriRegexRewrite has errors
    "HTTPRewrite.UriRegexRewrite.Match": error parsing regexp: missing closing ): `(`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)
  VirtualService production/origin: 'admission webhook "validation.istio.io" denied the request: configuration is invalid: "corsPolicy.allowOrigins": error parsing regexp: missing closing ): `(`; Istio uses RE2 style regex-based match (https://github.com/google/re2/wiki/Syntax)'
exchanges:
  - request: {url: http://api.example.internal/a}
    outcomes: [{status: 200, reached: production/api:9090, path: /a, principal: cluster.local/ns/istio-ingress/sa/istio-ingressgateway}]
  - request: {url: http://unclosed.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://lookahead.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://backreference.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://header.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://star.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://without.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://query.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://rewrite.example.internal/a}
    outcomes: [{status: 404}]
  - request: {url: http://origin.example.internal/a}
    outcomes: [{status: 404}]
