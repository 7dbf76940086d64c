import { Duration } from 'cdk8s';
import type { HardenedHelmRelease } from './release';
import { Stage } from '../core/staging';

/** The cloud whose identity Flux's source controller presents to an OCI registry. */
export enum RegistryIdentity {
  /** For ECR. */
  AWS = 'aws',
  /** For Artifact Registry. */
  GCP = 'gcp',
}

/** Helm values that are kept in a Secret in the release's namespace, and so stay out of Git. */
export interface SecretValues {
  /** The name of the Secret. */
  readonly secretName: string;

  /**
   * The key in the Secret.
   *
   * @default "values.yaml"
   */
  readonly key?: string;

  /**
   * The one value to set from the key's text, in the notation of `helm --set`, such as `auth.password`.
   *
   * If the delivery's `version` is 2.9 or later, the value is that text, as a string. An older Flux parses it as `helm --set` does,
   * which drops backslashes and fails on a comma.
   *
   * @default - the key holds a YAML document, which `values` overrides
   */
  readonly targetPath?: string;

  /**
   * Whether to install even if the Secret is missing.
   *
   * @default false
   */
  readonly optional?: boolean;
}

/** Fields that something in the cluster is meant to change, and that must not be put back. */
export interface IgnoredDrift {
  /** The kind of the objects, such as `Deployment`. */
  readonly kind: string;

  /**
   * The exact name of the object.
   *
   * @default - every object of that kind in the release
   */
  readonly name?: string;

  /** JSON pointers to the fields, such as `/spec/replicas`. */
  readonly paths: string[];
}

/** Properties for `HardenedHelmRelease`. */
export interface HardenedHelmReleaseProps {
  /**
   * The name of the chart in its repository, without an alias in front. Under Flux, changing it uninstalls the release.
   *
   * @default - required, unless `chartPath` is set
   */
  readonly chart?: string;

  /**
   * The exact version of the chart. Ranges, partial versions and `latest` are refused.
   *
   * @default - required, unless `chartPath` is set
   */
  readonly version?: string;

  /**
   * The `https://` address of a chart repository, or the `oci://` address to which the chart's name is appended.
   *
   * @default - required, unless `chartPath` is set
   */
  readonly repository?: string;

  /**
   * The folder of a chart that is kept in the GitOps repository itself, from that repository's root, such as `charts/shop`.
   *
   * It takes the place of `chart`, `version` and `repository`. Each edit to the folder is deployed. Keep it outside the output folder.
   *
   * @default - the chart comes from `repository`
   */
  readonly chartPath?: string;

  /**
   * Whether to render the chart with `helm template` at synth, so that the checks, `MeshedWorkload` and entrypoints see its objects.
   *
   * It is still delivered as a release. Synth also warns of each value that the chart does not know. Under `Delivery.rendered`, that
   * warning is the only effect.
   *
   * @default - true if `localCopy` is set, otherwise false
   */
  readonly renderForChecks?: boolean;

  /**
   * The chart's folder or `.tgz` archive on this machine, to render at synth. Flux and Argo CD never see it.
   *
   * @default - the chart is pulled from `repository`, or `chartPath` is looked for in the working directory and above it
   */
  readonly localCopy?: string;

  /**
   * The namespace to install into. It is not created. Changing it uninstalls the release.
   *
   * @default - the namespace of the cdk8s chart
   */
  readonly namespace?: string;

  /**
   * The name of the release, at most 53 characters. Changing it uninstalls the release.
   *
   * @default - the construct id
   */
  readonly releaseName?: string;

  /**
   * Helm values. `null`, or `HardenedHelmRelease.NULL`, removes one of the chart's defaults.
   *
   * @default - the chart's defaults
   */
  readonly values?: Record<string, any>;

  /**
   * Values to read from Secrets. Later entries override earlier ones.
   *
   * @default - none
   */
  readonly valuesFrom?: SecretValues[];

  /**
   * A Secret in the release's namespace that holds the login for the repository: `username` and `password` for
   * `https://`, a Docker configuration for `oci://`.
   *
   * @default - the repository is public
   */
  readonly credentialsSecretName?: string;

  /**
   * Logs in to an `oci://` repository with the source controller's own cloud identity, so that no Secret is needed.
   *
   * @default - `credentialsSecretName`, or no login
   */
  readonly registryIdentity?: RegistryIdentity;

  /**
   * Whether the chart has a DaemonSet, whose pods could never start on Fargate.
   *
   * @default false
   */
  readonly daemonSet?: boolean;

  /**
   * Whether to keep the DaemonSet off Fargate nodes. Needs `daemonSet`.
   *
   * @default true
   */
  readonly excludeFargate?: boolean;

  /**
   * Where the chart takes the affinity of each of its DaemonSets, as dotted paths such as `node.affinity`.
   *
   * Helm replaces lists, so the chart's own default node selector terms are lost unless `values` restates them.
   *
   * @default ["affinity"]
   */
  readonly affinityPaths?: string[];

  /**
   * How long an install or upgrade may take to become ready.
   *
   * @default - 5 minutes, or 8 for Istio's charts
   */
  readonly waitTimeout?: Duration;

  /**
   * How many times a failed install or upgrade is undone and tried again. After that, Flux leaves the release alone until it changes.
   *
   * @default - 3 under Flux 2.6; under a later Flux and under Argo CD, it is tried again without end, and never undone
   */
  readonly retries?: number;

  /**
   * Whether changes made by hand to the release's objects are put back.
   *
   * @default true
   */
  readonly driftDetection?: boolean;

  /**
   * Fields that drift detection leaves alone.
   *
   * @default - none
   */
  readonly ignoreDrift?: IgnoredDrift[];

  /**
   * Whether to install without checking the values against the chart's schema, for charts whose schema is broken.
   *
   * @default false
   */
  readonly skipSchemaValidation?: boolean;

  /**
   * The stage of the release and its source. A release in a meshed namespace needs `Stage.APPS`.
   *
   * Under Flux, a move to a later stage uninstalls the release, unless you follow docs/guides/release-rename.md.
   *
   * @default Stage.CONTROLLERS
   */
  readonly stage?: Stage;

  /**
   * Releases that must be ready before this one is installed or upgraded.
   *
   * @default - none
   */
  readonly dependsOn?: HardenedHelmRelease[];
}
