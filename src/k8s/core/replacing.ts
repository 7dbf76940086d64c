import { IConstruct } from 'constructs';
import { contextOf } from './context';
import { enableChecks } from './plain-app';

/** Runs a Job again when it changes. Kubernetes refuses a change to a Job's template, which stops the Job's whole stage. */
export class Replacing {
  /**
   * Deletes and creates each Job of a construct when its template, or another field that cannot be changed in place, changes.
   *
   * Turning it on reruns no Job, and neither does any other commit. It does not reach into a release that Flux or Argo CD installs.
   */
  public static onJobChange(scope: IConstruct): void {
    contextOf(scope).replacementScopes.add(scope);
    enableChecks(scope);
  }

  private constructor() {}
}
