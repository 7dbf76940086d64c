import { IConstruct } from 'constructs';
import { contextOf } from './context';
import { enableChecks } from './plain-app';

/** Rolls a workload's pods when their configuration changes, which Kubernetes does not do by itself. */
export class Restarting {
  /**
   * Restarts each Deployment, StatefulSet, DaemonSet and Argo Rollout of a construct when a ConfigMap that it reads changes.
   *
   * It puts a checksum of the app's own ConfigMaps on the pod template, so turning it on or off restarts the pods once. It does not
   * reach into a release that Flux or Argo CD installs.
   */
  public static onConfigMapChange(scope: IConstruct): void {
    contextOf(scope).restartScopes.add(scope);
    enableChecks(scope);
  }

  private constructor() {}
}
