import { Condition } from './condition';

/** What happens to an object that breaks a guardrail. */
export enum Action {
  /** Synth stops, and the cluster refuses the object. */
  DENY = 'deny',
  /** Synth warns, and the cluster admits the object with a warning to the client. */
  WARN = 'warn',
  /** Synth warns, and the cluster admits the object and records it, in the audit log or in the Constraint's status. */
  AUDIT = 'audit',
}

/** What enforces a guardrail in the cluster. */
export enum Engine {
  /** The API server itself, through a ValidatingAdmissionPolicy and its binding. It needs Kubernetes 1.30. */
  ADMISSION_POLICY = 'admission-policy',
  /** Gatekeeper or Policy Controller, through a ConstraintTemplate and its Constraint. */
  GATEKEEPER = 'gatekeeper',
}

/** A kind of object, in all its versions. */
export interface GuardedKind {
  /** The API group without a version, such as `apps`. It is empty for the core group. */
  readonly apiGroup: string;

  /** Such as `Deployment`. */
  readonly kind: string;

  /**
   * The name that `kubectl api-resources` lists. An admission policy with a wrong one matches nothing.
   *
   * @default - the regular English plural of the kind, in lower case
   */
  readonly plural?: string;
}

/** Where and how a guardrail is enforced. */
export interface GuardrailOptions {
  /**
   * The id of its findings, and the stem of its objects' names: lower-case words joined by "-".
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * The only namespaces to cover. Cluster-scoped objects other than Namespaces are always covered.
   *
   * @default - all but the excluded ones
   */
  readonly namespaces?: string[];

  /**
   * Namespaces to leave alone, besides `kube-system`, `gatekeeper-system` and that of Flux or Argo CD.
   *
   * @default - only those
   */
  readonly excludedNamespaces?: string[];

  /**
   * What happens to an object that breaks the guardrail.
   *
   * @default Action.DENY
   */
  readonly action?: Action;

  /**
   * What enforces it in the cluster. Synth always does, so an empty list makes a rule for this app alone.
   *
   * @default [Engine.ADMISSION_POLICY]
   */
  readonly engines?: Engine[];

  /**
   * Whether a denial quotes the offending values. It never quotes from a Secret, or from a field that looks as if it could
   * hold a password. Turn this off if the condition reads a confidential field with an innocent name.
   *
   * @default true
   */
  readonly quoteValues?: boolean;
}

/** Properties of a `Guardrail`. */
export interface GuardrailProps extends GuardrailOptions {
  /** The kinds to check. A rule for Pods does not check the template of a Deployment. */
  readonly kinds: GuardedKind[];

  /** What must be true of each object. */
  readonly condition: Condition;

  /** One line that tells the author of a refused object what to do. */
  readonly message: string;
}
