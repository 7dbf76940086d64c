/** A Route 53 hosted zone. */
export interface DnsZone {
  /** Its id, such as `Z0123456789ABCDEFGHIJ`. */
  readonly id: string;

  /** Its domain, such as `example.com`. */
  readonly name: string;
}

/** Properties for `ExternalDns`. */
export interface ExternalDnsProps {
  /**
   * Marks the records that this cluster may change and delete, such as the cluster's name.
   *
   * Two clusters with one id in a zone delete each other's records. If it changes, the old records are never updated again.
   */
  readonly ownerId: string;

  /**
   * The public zones, which get the hosts of internet-facing load balancers.
   *
   * @default - none, so `privateZones` is required
   */
  readonly publicZones?: DnsZone[];

  /**
   * The private zones, which get every host in their domains. Inside its VPC a private zone hides a public one of the same name.
   *
   * @default - none, so `publicZones` is required
   */
  readonly privateZones?: DnsZone[];

  /**
   * Whether the public zones get the hosts of internal load balancers too, so that anyone can look up their private addresses.
   *
   * @default false
   */
  readonly publishInternalHosts?: boolean;

  /** The exact version of the chart. */
  readonly version: string;

  /**
   * The `https://` or `oci://` address of the chart's repository.
   *
   * @default "https://kubernetes-sigs.github.io/external-dns"
   */
  readonly repository?: string;

  /**
   * The Secret in `kube-system` with the login for `repository`.
   *
   * @default - no login
   */
  readonly credentialsSecretName?: string;

  /**
   * The IAM role that ExternalDNS assumes through IRSA.
   *
   * @default - the role comes from Pod Identity, as with an `aws.PodRole` for `kube-system/external-dns`
   */
  readonly roleArn?: string;

  /**
   * Whether the cluster refuses the pods until Pod Identity or IRSA gives them a role. Needs Kubernetes 1.30.
   *
   * @default true
   */
  readonly waitForRole?: boolean;

  /**
   * Values for the chart, in both releases. Give `extraArgs` as a map.
   *
   * @default - none
   */
  readonly values?: { [key: string]: any };
}
