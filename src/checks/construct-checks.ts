// The checks that need an app's constructs, and so run only at synth. Only these ids compile, so none goes undocumented.

/** What the catalogue says of a check. */
export interface CheckDescription {
  readonly severity: 'error' | 'warning';
  readonly fatal?: boolean;
  readonly summary: string;
}

export const CONSTRUCT_CHECKS = {
  'ack-unwatched': { severity: 'warning', summary: 'An ACK resource is in a namespace that no controller watches.' },
  'affinity-path-unset': {
    severity: 'warning',
    summary: 'A release with `daemonSet` has an affinity in a value other than `affinity`, and does not set `affinityPaths`.',
  },
  'mesh-value-needs-sidecars': {
    severity: 'error',
    summary: 'A mesh in ambient mode has a value that only sidecars obey, such as `REGISTRY_ONLY`.',
  },
  'ambient-nodes-uncovered': {
    severity: 'warning',
    summary: 'cni is kept off some nodes, where ambient pods would start outside the mesh.',
  },
  'call-leaves-team': { severity: 'warning', summary: "A team's workload may call a Service whose owner must still admit it." },
  'caller-egress-denied': {
    severity: 'warning',
    summary: "An allowed caller's namespace denies egress, and Keelson does not know which pods to let out.",
  },
  'caller-skips-waypoint': {
    severity: 'error',
    summary: 'A caller that is not in ambient mode would go around the waypoint that must check it, and be refused.',
  },
  'caller-skips-token-check': {
    severity: 'warning',
    summary: 'A caller with a sidecar goes around the waypoint that refuses forged tokens.',
  },
  'chart-hook-refused': { severity: 'error', summary: 'A rendered chart has a hook that only Helm could run.' },
  'chart-name-repeated': { severity: 'warning', summary: "An OCI repository ends in the chart's name." },
  'chart-not-deterministic': { severity: 'error', summary: 'Two renders of a chart differ.' },
  'chart-not-rendered': {
    severity: 'error',
    summary: 'A chart cannot be rendered for the checks. The result is unknown if the release reads values in the cluster.',
  },
  'chart-renders-secret': { severity: 'error', summary: 'A rendered chart has a Secret with data, which would be committed.' },
  'chart-version-differs': { severity: 'warning', summary: "A local copy of a chart has another version than the release's." },
  'default-service-account': { severity: 'warning', summary: 'An allowed caller has no service account of its own.' },
  'dns-host-ambiguous': {
    severity: 'warning',
    summary: 'A host has an internal and an internet-facing load balancer, but only one DNS record.',
  },
  'dns-host-unpublished': { severity: 'warning', summary: '`ExternalDns` would not put a host in any zone that its clients can look up.' },
  'dns-internal-host-published': { severity: 'error', summary: '`ExternalDns` would take an internal host for an internet-facing one.' },
  'empty-include': {
    severity: 'warning',
    summary: 'None of the `Include`s in a cdk8s chart read any object, as happens with a folder or a symbolic link.',
  },
  'file-collision': { severity: 'error', fatal: true, summary: 'Two objects would share a file on a disk that ignores case.' },
  'gateway-api-missing': { severity: 'warning', summary: 'An `AlbMeshedGateway` or a `Team` has a Gateway, and nothing installs its CRD.' },
  'gateway-bypasses-alb': { severity: 'warning', summary: 'The gateway has a load balancer of its own, which serves every entrypoint.' },
  'gateway-not-allowed': { severity: 'warning', summary: "An entrypoint's policy does not admit the gateway." },
  'gcp-unmanaged-namespace': {
    severity: 'warning',
    summary: 'A Google Cloud resource is in a namespace that Config Connector does not manage.',
  },
  'gcp-workload-pool': {
    severity: 'warning',
    summary: 'A project is domain-scoped, so the name of its workload identity pool is a guess.',
  },
  'guardrail-kind': {
    severity: 'warning',
    summary: "A guardrail's kind matches no object, but would with another API group or without its plural `s`.",
  },
  'guardrail-plural': { severity: 'error', summary: "A guardrail's plural differs from that of the CRD." },
  'helm-warning': { severity: 'warning', summary: '`helm template` printed a warning.' },
  'outside-hosts-not-enforced': {
    severity: 'error',
    summary: 'A workload in ambient mode has no sidecar, so nothing limits it to the outside hosts that it lists.',
  },
  'invalid-construct': {
    severity: 'error',
    fatal: true,
    summary: "A construct's validation fails, as for an entrypoint with a port that its Service lacks.",
  },
  'istio-discovery-selectors': { severity: 'warning', summary: 'istiod is limited to some namespaces.' },
  'istio-guards-unavailable': { severity: 'warning', summary: 'The cluster is too old for the admission guards.' },
  'istio-kubernetes-skew': { severity: 'warning', summary: 'This Istio does not support this Kubernetes.' },
  'istio-repository-retired': { severity: 'warning', summary: 'Istio no longer publishes to that repository.' },
  'malformed-prop': {
    severity: 'error',
    summary: 'A prop that takes an object or a list has something else, as in `quota: true`. For `false` it is a warning.',
  },
  'misspelt-prop': {
    severity: 'error',
    summary:
      'A name looks like a misspelling of a prop that is not set: it differs by case, underscores, one letter or two swapped letters.',
  },
  'opt-out-ignored': { severity: 'warning', summary: 'A pod that declines a sidecar is in an ambient namespace, and so in the mesh.' },
  'opt-out-refused': { severity: 'error', summary: "A pod opts out of ambient mode alone, which the mesh's admission guard refuses." },
  'own-aws-keys': { severity: 'warning', summary: 'A workload that has its own AWS keys is made to wait for an IAM role.' },
  'policy-behind-waypoint': {
    severity: 'error',
    summary: "An AuthorizationPolicy of your own would see Keelson's waypoint in place of the callers that it is about.",
  },
  'prop-not-honoured': {
    severity: 'warning',
    summary: 'The delivery cannot do what a prop asks. It is an error if the release would be installed wrongly.',
  },
  'quota-without-defaults': { severity: 'warning', summary: 'A quota would refuse containers that set no resources.' },
  'pod-role-guard-unavailable': {
    severity: 'warning',
    summary: 'The cluster is too old to hold pods back until they have their IAM role.',
  },
  'replacement-not-covered': {
    severity: 'warning',
    summary: "`Replacing` finds no Job, or one in a release's chart that it cannot reach.",
  },
  'restart-not-covered': {
    severity: 'warning',
    summary: '`Restarting` finds no workload, or a workload reads a ConfigMap that the app does not write.',
  },
  'scrape-opens-port': { severity: 'error', summary: 'In ambient mode, scraping would open a port that serves more than metrics.' },
  'scrape-refused': { severity: 'error', summary: 'In ambient mode, another policy on the pods would refuse their scraper.' },
  'slow-try-not-retried': { severity: 'warning', summary: "A route's `retryOn` does not cover a try that exceeds `perTryTimeout`." },
  'team-load-balancer': {
    severity: 'error',
    fatal: true,
    summary: "A team's entrypoint sets, or needs, a setting of the load balancer that only the platform can give.",
  },
  'team-policies-unavailable': {
    severity: 'warning',
    summary: 'The cluster is too old for the admission policies that limit a team to its hosts and its account.',
  },
  'timeout-exceeds-idle': { severity: 'warning', summary: "A route's timeout is longer than the load balancer waits." },
  'unknown-prop': {
    severity: 'warning',
    summary:
      "A nested object or a method's options have a name that is not a prop. Or a prop is outside the nested object that it belongs in.",
  },
  'chart-value-unknown': {
    severity: 'warning',
    summary: 'A chart that is rendered for the checks neither declares nor reads one of the values.',
  },
  'unrenderable-object': {
    severity: 'error',
    fatal: true,
    summary: 'An object cannot be rendered, as when a patch names a path that it lacks.',
  },
  'untested-version': { severity: 'warning', summary: 'This version of a chart was never rendered with Keelson.' },
  'useless-acknowledgement': { severity: 'warning', summary: 'An acknowledgement names an id that does not exist, or a fatal one.' },
  'waypoint-admits-nobody': {
    severity: 'warning',
    summary: "A Service is labelled for Keelson's waypoint, and no policy admits a caller.",
  },
  'waypoint-cannot-enforce': {
    severity: 'error',
    fatal: true,
    summary: 'A waypoint could not do what a sidecar did, as for a headless Service, or another object has its name.',
  },
  'waypoint-not-used': { severity: 'error', summary: "A Service needs Keelson's waypoint and lacks its labels, or uses another." },
} as const satisfies Record<string, CheckDescription>;

export type ConstructCheckId = keyof typeof CONSTRUCT_CHECKS;
