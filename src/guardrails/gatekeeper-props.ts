/** What the API server does with a request while Gatekeeper does not answer. */
export enum GatekeeperFailurePolicy {
  /**
   * Admits it unchecked. The audit reports violations later.
   *
   * During an outage, whoever may edit a Namespace can also give it the label `admission.gatekeeper.sh/ignore`, which exempts it from then on.
   */
  IGNORE = 'Ignore',
  /**
   * Refuses it, so an outage of Gatekeeper stops every write outside the exempt namespaces, that of a new Node included.
   *
   * That stops the stage `base` too, so a commit cannot repair Gatekeeper until you delete its webhook configuration.
   */
  FAIL = 'Fail',
}

/** Properties for `Gatekeeper`. */
export interface GatekeeperProps {
  /** The exact version of the chart. */
  readonly version: string;

  /** Whether an outage of Gatekeeper lets requests through or stops them. Neither is safe everywhere, so there is no default. */
  readonly failurePolicy: GatekeeperFailurePolicy;

  /**
   * Namespaces whose requests never reach the webhook, besides `gatekeeper-system`, `kube-system` and `kube-node-lease`.
   *
   * With `FAIL`, list whatever must work to repair the cluster, such as the namespace of Flux or Argo CD.
   *
   * @default - no others
   */
  readonly exemptNamespaces?: string[];

  /**
   * The `https://` or `oci://` address of the chart's repository.
   *
   * @default "https://open-policy-agent.github.io/gatekeeper/charts"
   */
  readonly repository?: string;

  /**
   * The Secret in `gatekeeper-system` with the login for `repository`.
   *
   * @default - no login
   */
  readonly credentialsSecretName?: string;

  /**
   * Values for the chart.
   *
   * @default - none
   */
  readonly values?: { [key: string]: any };
}
