# Written by a run of test/live/mesh.test.ts with KEELSON_RECORD=1. Never edit it.
about: Peer.aws() for two workloads of one namespace, with stand-ins for AWS's APIs and the Pod Identity agent
manifests:
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: report.tls-443
      namespace: jobs
    spec:
      exportTo:
        - '.'
      hosts:
        - api.pay.test
      location: MESH_EXTERNAL
      ports:
        - {name: tls-443, number: 443, protocol: TLS}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: report.egress
      namespace: jobs
    spec:
      egress:
        - {hosts: ['*/*.svc.cluster.local', ./api.pay.test]}
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      workloadSelector:
        labels: {cdk8s.io/metadata.addr: platform-report-c861638c}
  - apiVersion: security.istio.io/v1
    kind: AuthorizationPolicy
    metadata:
      name: production.web.to.api
      namespace: production
    spec:
      action: ALLOW
      rules:
        - {from: [{source: {principals: [cluster.local/ns/production/sa/web]}}], to: [{operation: {ports: ['9090', '9092', '9094']}}]}
      selector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: api.tcp-80
      namespace: production
    spec:
      addresses:
        - 169.254.170.23/32
        - fd00:ec2::23/128
      exportTo:
        - '.'
      hosts:
        - tcp-80.api.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-80, number: 80, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: api.tls-443
      namespace: production
    spec:
      exportTo:
        - '.'
      hosts:
        - '*.amazonaws.com'
        - '*.api.aws'
      location: MESH_EXTERNAL
      ports:
        - {name: tls-443, number: 443, protocol: TLS}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tcp-80
      namespace: production
    spec:
      addresses:
        - 169.254.170.23/32
        - fd00:ec2::23/128
      exportTo:
        - '.'
      hosts:
        - tcp-80.web.production.keelson.invalid
      location: MESH_EXTERNAL
      ports:
        - {name: tcp-80, number: 80, protocol: TCP}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: ServiceEntry
    metadata:
      name: web.tls-443
      namespace: production
    spec:
      exportTo:
        - '.'
      hosts:
        - '*.amazonaws.com'
        - '*.api.aws'
      location: MESH_EXTERNAL
      ports:
        - {name: tls-443, number: 443, protocol: TLS}
      resolution: NONE
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: api.egress
      namespace: production
    spec:
      egress:
        - {hosts: ['*/*.svc.cluster.local', ./*.amazonaws.com, ./*.api.aws, ./tcp-80.api.production.keelson.invalid]}
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      workloadSelector:
        labels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
  - apiVersion: networking.istio.io/v1
    kind: Sidecar
    metadata:
      name: web.egress
      namespace: production
    spec:
      egress:
        - {hosts: ['*/*.svc.cluster.local', ./*.amazonaws.com, ./*.api.aws, ./tcp-80.web.production.keelson.invalid]}
      outboundTrafficPolicy:
        mode: REGISTRY_ONLY
      workloadSelector:
        labels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: keelson-role.production.api
    spec:
      failurePolicy: Fail
      matchConditions:
        - {expression: object.spec.?serviceAccountName.orValue('default') == "api", name: account}
      matchConstraints:
        matchPolicy: Equivalent
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}
        objectSelector: {}
        resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: Namespaced}]
      validations:
        - {expression: variables.podIdentity || variables.irsa, message: 'the ServiceAccount production/api has no IAM role yet, so this pod would run with the node''s; if the role is being deployed, wait for the next try, else add a PodRole, or set waitForRole to false for pods that bring their own keys', reason: Forbidden}
        - {expression: '!variables.fargate || !variables.podIdentity || variables.irsa', message: 'this pod is sent to Fargate, where Pod Identity does not work; replace the association of production/api with IRSA', reason: Forbidden}
      variables:
        - {expression: 'object.spec.containers.exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_CONTAINER_CREDENTIALS_FULL_URI'')) || object.spec.?initContainers.orValue([]).exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_CONTAINER_CREDENTIALS_FULL_URI''))', name: podIdentity}
        - {expression: 'object.spec.containers.exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_WEB_IDENTITY_TOKEN_FILE'')) || object.spec.?initContainers.orValue([]).exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_WEB_IDENTITY_TOKEN_FILE''))', name: irsa}
        - {expression: object.spec.?schedulerName.orValue('') == 'fargate-scheduler', name: fargate}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: keelson-role.production.web
    spec:
      failurePolicy: Fail
      matchConditions:
        - {expression: object.spec.?serviceAccountName.orValue('default') == "web", name: account}
      matchConstraints:
        matchPolicy: Equivalent
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}
        objectSelector: {}
        resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: Namespaced}]
      validations:
        - {expression: variables.podIdentity || variables.irsa, message: 'the ServiceAccount production/web has no IAM role yet, so this pod would run with the node''s; if the role is being deployed, wait for the next try, else add a PodRole, or set waitForRole to false for pods that bring their own keys', reason: Forbidden}
        - {expression: '!variables.fargate || !variables.podIdentity || variables.irsa', message: 'this pod is sent to Fargate, where Pod Identity does not work; replace the association of production/web with IRSA', reason: Forbidden}
      variables:
        - {expression: 'object.spec.containers.exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_CONTAINER_CREDENTIALS_FULL_URI'')) || object.spec.?initContainers.orValue([]).exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_CONTAINER_CREDENTIALS_FULL_URI''))', name: podIdentity}
        - {expression: 'object.spec.containers.exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_WEB_IDENTITY_TOKEN_FILE'')) || object.spec.?initContainers.orValue([]).exists(c, c.?env.orValue([]).exists(e, e.name == ''AWS_WEB_IDENTITY_TOKEN_FILE''))', name: irsa}
        - {expression: object.spec.?schedulerName.orValue('') == 'fargate-scheduler', name: fargate}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: keelson-role.production.api
    spec:
      policyName: keelson-role.production.api
      validationActions:
        - Deny
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: keelson-role.production.web
    spec:
      policyName: keelson-role.production.web
      validationActions:
        - Deny
withheld:
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: default-deny
      namespace: jobs
    spec:
      egress:
        - {ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}]}
        - {ports: [{port: 15012, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: istio-system}}, podSelector: {matchLabels: {app: istiod}}}]}
      podSelector: {}
      policyTypes:
        - Ingress
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: report.egress
      namespace: jobs
    spec:
      egress:
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}}, {ipBlock: {cidr: ::/0, except: [fc00::/7, fe80::/10]}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-report-c861638c}
      policyTypes:
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: api.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 80, protocol: TCP}], to: [{ipBlock: {cidr: 169.254.170.23/32}}, {ipBlock: {cidr: fd00:ec2::23/128}}]}
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}}, {ipBlock: {cidr: ::/0, except: [fc00::/7, fe80::/10]}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: default-deny
      namespace: production
    spec:
      egress:
        - {ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}]}
        - {ports: [{port: 15012, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: istio-system}}, podSelector: {matchLabels: {app: istiod}}}]}
      podSelector: {}
      policyTypes:
        - Ingress
        - Egress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      name: production.web.to.api
      namespace: production
    spec:
      ingress:
        - {from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}}}], ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}
      policyTypes:
        - Ingress
  - apiVersion: networking.k8s.io/v1
    kind: NetworkPolicy
    metadata:
      annotations:
        keelson/calls: production/api
      name: web.egress
      namespace: production
    spec:
      egress:
        - {ports: [{port: 9090, protocol: TCP}, {port: 9092, protocol: TCP}, {port: 9094, protocol: TCP}], to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: production}}, podSelector: {matchLabels: {cdk8s.io/metadata.addr: platform-api-c8fa624f}}}]}
        - {ports: [{port: 80, protocol: TCP}], to: [{ipBlock: {cidr: 169.254.170.23/32}}, {ipBlock: {cidr: fd00:ec2::23/128}}]}
        - {ports: [{port: 443, protocol: TCP}], to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]}}, {ipBlock: {cidr: ::/0, except: [fc00::/7, fe80::/10]}}]}
      podSelector:
        matchLabels: {cdk8s.io/metadata.addr: platform-web-c8dcc5ea}
      policyTypes:
        - Egress
exchanges:
  - request: {from: production/api, url: https://sqs.eu-west-1.amazonaws.com/}
    outcomes: [{status: 200, reached: outside/203.0.113.5:443, path: /}]
  - request: {from: production/api, url: https://sqs.eu-west-1.api.aws/}
    outcomes: [{status: 200, reached: outside/203.0.113.6:443, path: /}]
  - request: {from: production/api, url: http://169.254.170.23/v1/credentials}
    outcomes: [{status: 200, reached: outside/169.254.170.23:80, path: /v1/credentials}]
  - request: {from: production/api, url: https://api.pay.test/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: https://sqs.eu-west-1.amazonaws.com/}
    outcomes: [{status: 200, reached: outside/203.0.113.5:443, path: /}]
  - request: {from: production/web, url: https://sqs.eu-west-1.api.aws/}
    outcomes: [{status: 200, reached: outside/203.0.113.6:443, path: /}]
  - request: {from: production/web, url: http://169.254.170.23/v1/credentials}
    outcomes: [{status: 200, reached: outside/169.254.170.23:80, path: /v1/credentials}]
  - request: {from: production/web, url: https://api.pay.test/}
    outcomes: [{failure: closed}]
  - request: {from: production/web, url: http://api/}
    outcomes: [{status: 200, reached: production/api:9090, path: /, principal: cluster.local/ns/production/sa/web}]
  - request: {from: jobs/report, url: https://sqs.eu-west-1.amazonaws.com/}
    outcomes: [{failure: closed}]
  - request: {from: jobs/report, url: http://169.254.170.23/v1/credentials}
    outcomes: [{status: 502}]
