import * as kplus from 'cdk8s-plus-28';
import { ResourceOptions } from './resource-props';

/** A Kubernetes ServiceAccount that is defined elsewhere. */
export interface KubernetesServiceAccountRef {
  /** Its namespace. */
  readonly namespace: string;

  /** Its name. */
  readonly name: string;
}

/** A Google service account, and the Kubernetes one that may act as it. Give `serviceAccount` or `serviceAccountRef`. */
export interface WorkloadIdentityBindingProps extends ResourceOptions {
  /**
   * A cdk8s-plus ServiceAccount, which gets the annotation.
   *
   * @default - `serviceAccountRef`
   */
  readonly serviceAccount?: kplus.ServiceAccount;

  /**
   * A ServiceAccount of another app. Give it the binding's `annotations` there.
   *
   * @default - `serviceAccount`
   */
  readonly serviceAccountRef?: KubernetesServiceAccountRef;

  /**
   * The project of the cluster that runs the workload. All its clusters share one identity pool.
   *
   * @default - `project`
   */
  readonly clusterProject?: string;

  /**
   * The workload identity pool of that cluster. Needed only if its project is domain-scoped, as `example.com:shop` is.
   *
   * @default - `<project>.svc.id.goog`; for `domain:name` it is `name.domain.svc.id.goog`, with a warning
   */
  readonly workloadPool?: string;

  /**
   * Roles on `project`. One that is removed is revoked, whatever `retain` says.
   *
   * @default - none
   */
  readonly roles?: string[];

  /**
   * Roles on other projects, by project id.
   *
   * @default - none
   */
  readonly projectRoles?: Record<string, string[]>;
}
