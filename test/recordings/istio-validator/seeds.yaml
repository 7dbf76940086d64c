# Objects that Istio accepts, and that between them use the fields which its validator reads.
apiVersion: networking.istio.io/v1
kind: Gateway
spec:
  selector: { istio: edge }
  servers:
    - port: { number: 80, name: http, protocol: HTTP }
      hosts: [shop/shop.example.com]
      tls: { httpsRedirect: true }
    - port: { number: 443, name: https, protocol: HTTPS }
      hosts: ['*.example.com']
      tls: { mode: SIMPLE, credentialName: shop }
    - port: { number: 8443, name: partners, protocol: HTTPS }
      bind: 10.0.0.1
      hosts: [./partners.example.com]
      tls: { mode: MUTUAL, serverCertificate: /tls/crt, privateKey: /tls/key, caCertificates: /tls/ca }
    - port: { number: 5672, name: amqp, protocol: TCP }
      hosts: ['*']
---
apiVersion: networking.istio.io/v1
kind: VirtualService
spec:
  hosts: [shop.example.com, '*.shop.example.org']
  gateways: [edge/public, internal]
  exportTo: [., edge]
  http:
    - match:
        - uri: { prefix: /api/ }
          method: { exact: POST }
          port: 443
          headers: { x-beta: { regex: 'yes|1' }, '@request.auth.claims.group': { exact: staff } }
          queryParams: { page: { prefix: '1' } }
      rewrite: { uri: /, authority: api.internal }
      timeout: 30s
      retries: { attempts: 2, perTryTimeout: 1.5s, retryOn: '5xx,reset,429' }
      headers:
        request: { set: { x-client: '%DOWNSTREAM_REMOTE_ADDRESS%' }, remove: [cookie] }
        response: { add: { x-share: 100%% } }
      corsPolicy:
        allowOrigins: [{ exact: 'https://app.example.com' }]
        allowMethods: [GET]
        allowHeaders: [authorization]
        maxAge: 24h
      route:
        - { destination: { host: api, subset: v1, port: { number: 80 } }, weight: 100 }
        - { destination: { host: api.shop.svc.cluster.local, subset: v2 } }
    - match: [{ uri: { exact: /old } }]
      redirect: { uri: /new, scheme: https, redirectCode: 302 }
    - match: [{ uri: { exact: /ping } }]
      directResponse: { status: 200 }
    - delegate: { name: rest }
---
apiVersion: networking.istio.io/v1
kind: VirtualService
spec:
  hosts: [api.example.com]
  http:
    - match: [{ sourceLabels: { app: web }, sourceNamespace: shop, withoutHeaders: { x-real: { exact: '1' } } }]
      fault:
        abort: { httpStatus: 503, percentage: { value: 0.5 } }
        delay: { fixedDelay: 2s }
      mirror: { host: shadow }
      mirrorPercentage: { value: 10 }
      rewrite: { uriRegexRewrite: { match: ^/v1/(.*), rewrite: /\1 } }
      route: [{ destination: { host: api } }]
  tls:
    - match: [{ port: 443, sniHosts: [api.example.com] }]
      route: [{ destination: { host: api } }]
  tcp:
    - match: [{ port: 5672, destinationSubnets: [10.0.0.0/16], gateways: [mesh] }]
      route: [{ destination: { host: queue } }]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
spec:
  host: api.example.com
  exportTo: [.]
  workloadSelector: { matchLabels: { app: web } }
  trafficPolicy:
    connectionPool:
      tcp: { maxConnections: 100, connectTimeout: 500ms, idleTimeout: 0s, tcpKeepalive: { time: 1h } }
      http: { maxRetries: 3, idleTimeout: 1m, h2UpgradePolicy: UPGRADE }
    outlierDetection: { interval: 10s, maxEjectionPercent: 50, splitExternalLocalOriginErrors: true, consecutiveLocalOriginFailures: 3 }
    loadBalancer:
      consistentHash: { httpCookie: { name: session, ttl: 0s }, maglev: { tableSize: 65537 } }
      localityLbSetting:
        distribute: [{ from: eu-west-1/*, to: { eu-west-1/*: 80, eu-west-2/*: 20 } }]
    portLevelSettings:
      - port: { number: 443 }
        tls: { mode: MUTUAL, credentialName: client }
  subsets:
    - name: v1
      labels: { version: v1 }
      trafficPolicy:
        tls: { mode: SIMPLE, caCertificates: /tls/ca }
        loadBalancer: { simple: ROUND_ROBIN, warmup: { duration: 1m }, localityLbSetting: { failover: [{ from: eu-west-1, to: eu-west-2 }] } }
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
spec:
  hosts: [api.example.com, files.example.com]
  resolution: DNS
  exportTo: [.]
  ports:
    - { number: 443, name: tls, protocol: TLS }
    - { number: 80, name: http, protocol: HTTP, targetPort: 8080 }
---
apiVersion: networking.istio.io/v1
kind: ServiceEntry
spec:
  hosts: [db.internal]
  addresses: [10.1.0.0/24]
  resolution: STATIC
  ports: [{ number: 5432, name: sql, protocol: TCP }]
  endpoints: [{ address: 10.1.0.7, ports: { sql: 6432 }, labels: { role: primary } }]
---
apiVersion: networking.istio.io/v1
kind: Sidecar
spec:
  workloadSelector: { labels: { app: web } }
  ingress:
    - port: { number: 8080, name: http, protocol: HTTP }
      defaultEndpoint: 127.0.0.1:8081
  egress:
    - port: { number: 3306, name: sql, protocol: MYSQL }
      bind: 127.0.0.1
      hosts: ['*/db.internal']
    - hosts: [./*, istio-system/*]
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
spec:
  selector: { matchLabels: { app: web } }
  action: DENY
  rules:
    - from:
        - source: { principals: [cluster.local/ns/shop/sa/web], notNamespaces: [edge] }
        - source: { remoteIpBlocks: [203.0.113.0/24] }
        - source: { serviceAccounts: [shop/web] }
      to:
        - operation: { methods: [GET], paths: ['/users/{*}/files/{**}'], ports: ['8080'] }
      when:
        - { key: 'request.headers[x-debug]', values: ['*'] }
        - { key: source.ip, notValues: [10.0.0.1] }
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
spec:
  targetRefs: [{ kind: Gateway, group: gateway.networking.k8s.io, name: public }]
  action: CUSTOM
  provider: { name: login }
  rules:
    - from: [{ source: { notIpBlocks: [10.0.0.0/8] } }]
      to: [{ operation: { hosts: [admin.example.com] } }]
---
apiVersion: security.istio.io/v1
kind: RequestAuthentication
spec:
  selector: { matchLabels: { app: web } }
  jwtRules:
    - { issuer: 'https://id.example.com', jwksUri: 'https://id.example.com/keys', audiences: [shop], timeout: 5s }
---
apiVersion: security.istio.io/v1
kind: PeerAuthentication
spec:
  selector: { matchLabels: { app: web } }
  mtls: { mode: STRICT }
  portLevelMtls: { '9090': { mode: PERMISSIVE } }
---
apiVersion: telemetry.istio.io/v1
kind: Telemetry
spec:
  metrics:
    - providers: [{ name: prometheus }]
      reportingInterval: 15s
      overrides: [{ tagOverrides: { path: { value: request.path }, flags: { operation: REMOVE } } }]
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
spec:
  workloadSelector: { labels: { istio: edge } }
  configPatches:
    - applyTo: HTTP_FILTER
      match:
        context: GATEWAY
        listener: { filterChain: { filter: { name: envoy.filters.network.http_connection_manager, subFilter: { name: envoy.filters.http.cors } } } }
      patch: { operation: REMOVE }
