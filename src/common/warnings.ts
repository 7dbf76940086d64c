// What constructs say of their own props, by id. Rules, which read manifests, are in src/checks/rules.
// Only these ids compile, and docs/checks.md lists them, so none goes undocumented.

/** Of the cdk8s constructs. Those that are marked stop synth until they are acknowledged. */
export const CDK8S_WARNINGS = {
  'ack-unwatched': 'An ACK resource is in a namespace that no controller watches.',
  'affinity-path-unset': 'The values have an affinity somewhere other than where the Fargate exclusion goes.',
  'caller-egress-denied': "A caller's namespace denies egress, and its pods are unknown.",
  'chart-hook-refused': '**Error.** A rendered chart has a hook that only Helm could run.',
  'chart-name-repeated': "An OCI repository ends in the chart's name.",
  'chart-not-deterministic': '**Error.** Two renders of a chart differ.',
  'chart-renders-secret': '**Error.** A rendered chart has a Secret with data, which would be committed.',
  'chart-version-differs': "A local copy of a chart has another version than the release's.",
  'daemonset-on-fargate': "**Error.** A rendered chart's DaemonSet did not take the Fargate exclusion.",
  'default-service-account': 'An allowed caller has no service account of its own.',
  'gateway-bypasses-alb': 'The gateway has a load balancer of its own, which serves every entrypoint.',
  'gateway-not-allowed': "An entrypoint's policy does not admit the gateway.",
  'gcp-unmanaged-namespace': 'A Google Cloud resource is in a namespace that Config Connector does not manage.',
  'gcp-workload-pool': 'A project is domain-scoped, so the name of its workload identity pool is a guess.',
  'guardrail-kind': 'A guardrail names a kind that is close to, but not, that of an object.',
  'guardrail-plural': "**Error.** A guardrail's plural differs from that of the CRD.",
  'helm-warning': '`helm template` printed a warning.',
  'istio-discovery-selectors': 'istiod is limited to some namespaces.',
  'istio-guards-unavailable': 'The cluster is too old for the admission guards.',
  'istio-kubernetes-skew': 'This Istio does not support this Kubernetes.',
  'istio-repository-retired': 'Istio no longer publishes to that repository.',
  'malformed-prop':
    '**Error.** A prop that takes an object or a list has something else, as in `quota: true`. For `false` it is a warning.',
  'misspelt-prop': '**Error.** A member differs from an unset prop only by case, underscores, one letter or a swap of two.',
  'prop-not-honoured': 'The delivery cannot do what a prop asks. It is an error if the release would be installed wrongly.',
  'quota-without-defaults': 'A quota would refuse containers that set no resources.',
  'slow-try-not-retried': "A route's `retryOn` does not cover a try that exceeds `perTryTimeout`.",
  'staged-too-early': "**Error.** A rendered chart's workload needs an object of a later stage.",
  'timeout-exceeds-idle': "A route's timeout is longer than the load balancer waits.",
  'unknown-annotation': 'The load balancer controller does not know an annotation.',
  'unknown-prop': "A nested object, or a method's options, has a member that is not a prop.",
  'untested-version': 'This version of a chart was never rendered with Keelson.',
} as const;

/** Of the AWS CDK constructs. Each id is prefixed with `keelson:`. */
export const AWS_WARNINGS = {
  'adopted-rights-dropped': "An adopted group's plan takes rights from its role.",
  'boundary-withholds': "An appliance's permissions boundary does not allow an action that its plan or its function uses.",
  'egress-missing': "No egress rule leads to something that an appliance's plan needs.",
  'github-packages': "GitHub Packages does not take an app's tokens.",
  'hibernation-root-size': "A hibernated pool's root volume is likely too small to hold the memory.",
  'hook-continues': "A launch hook's default result is `CONTINUE`.",
  'immutable-security-group': "An appliance's security groups take no rules, so a front or a wake proxy is not admitted.",
  'imported-volume-key': "A group's volume has a key whose policy Keelson cannot write. It must admit Auto Scaling's service-linked role.",
  'malformed-prop':
    '**Error.** A prop that takes an object or a list has something else, as in `quota: true`. For `false` it is a warning.',
  'misspelt-prop': '**Error.** A member differs from an unset prop only by case, underscores, one letter or a swap of two.',
  'no-public-address': 'An appliance is in a public subnet without a public address, so it has no route to AWS.',
  'secret-in-other-environment': 'A synced secret is in another account or region, so only the schedule sees it change.',
  'single-private-subnet': 'Only one private subnet is tagged, and an ALB needs two zones.',
  'single-public-subnet': 'Only one public subnet is tagged, and an ALB needs two zones.',
  'unknown-github-permission': 'Keelson does not know a permission. Its name follows the id, after a colon.',
  'unknown-prop': "A nested object, or a method's options, has a member that is not a prop.",
} as const;

export type Cdk8sWarningId = keyof typeof CDK8S_WARNINGS;
export type AwsWarningId = keyof typeof AWS_WARNINGS;
