/** Who may call the workload behind an entrypoint. Once a policy lists anyone, every caller that it leaves out is refused. */
export interface AuthorizationOptions {
  /**
   * Whether to emit the policy. Without it, the workload's other policies decide; if it has none, the whole mesh may call it.
   *
   * @default true
   */
  readonly enabled?: boolean;

  /**
   * Whether the gateway may call the workload. Turn it off only if another policy admits the gateway.
   *
   * @default true
   */
  readonly allowFromGateway?: boolean;

  /**
   * More callers, as `cluster.local/ns/jobs/sa/report` or `cluster.local/ns/jobs/sa/*`. A leading `spiffe://` is removed.
   *
   * @default - only the gateway
   */
  readonly extraPrincipals?: string[];
}

/** The JSON Web Token that a request must carry. Each backend's sidecar checks it, or in ambient mode its waypoint. */
export interface JwtOptions {
  /** The exact value of the token's `iss` claim. */
  readonly issuer: string;

  /** The token's `aud` claim must have one of these. Otherwise any token of the issuer would do, whoever it was made for. */
  readonly audiences: string[];

  /**
   * The `https://` address of the issuer's public keys.
   *
   * @default - found by OpenID discovery at `issuer`
   */
  readonly jwksUri?: string;

  /**
   * Path prefixes that need no token, as the client sends them. They match whole segments. Each is open only on the port,
   * and for the methods, that its routes lead to.
   *
   * @default - none
   */
  readonly openPaths?: string[];

  /**
   * Whether OPTIONS requests need no token, for a workload that answers CORS preflights itself. With `cors` the gateway answers them,
   * so this is not needed.
   *
   * @default false
   */
  readonly openPreflight?: boolean;

  /**
   * Whether the workload still sees the token once it is checked.
   *
   * @default true
   */
  readonly forwardToken?: boolean;

  /**
   * Whether every caller needs a token: those inside the mesh, and other entrypoints to the same workloads.
   *
   * @default - false: only requests that come through this entrypoint
   */
  readonly requireInMesh?: boolean;
}
