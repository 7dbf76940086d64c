/** Properties for `PodRole`. */
export interface PodRoleProps {
  /** The name of the EKS cluster, which is in the stack's account and region. */
  readonly clusterName: string;

  /** The namespace of the ServiceAccount. */
  readonly namespace: string;

  /** The name of the ServiceAccount. It need not exist yet. */
  readonly serviceAccountName: string;

  /**
   * The cluster's OIDC issuer, such as `https://oidc.eks.eu-west-1.amazonaws.com/id/0A1B`. Set it to use IRSA, as on Fargate.
   *
   * The stack's account must have an IAM OIDC provider for it, and the ServiceAccount the annotation `eks.amazonaws.com/role-arn`.
   *
   * @default - EKS Pod Identity, which needs nothing on the ServiceAccount
   */
  readonly oidcIssuerUrl?: string;

  /**
   * The name of the role. With IRSA, a fixed name lets you write the role's ARN in a manifest before the stack is deployed.
   *
   * @default - CloudFormation chooses one
   */
  readonly roleName?: string;
}
