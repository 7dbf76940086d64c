// Whether the tool that applies an object deletes it and creates it again.
import { Application, Kustomization } from './applied';
import { applierOf } from './applier';
import { FLUX_FORCE, JOB_CHECKSUM, SYNC_OPTIONS } from '../manifest/replacement';
import { Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

/** Argo CD takes Helm's hooks for its own. */
const HOOKS = ['argocd.argoproj.io/hook', 'helm.sh/hook'];

/** Whether a change to an immutable field, such as a Job's template, replaces the object. If not, it is refused. Ask of the new version. */
export function isReplacedOnChange(snapshot: Snapshot, resource: Resource): boolean {
  const applier = applierOf(snapshot, resource);
  switch (applier.tool) {
    case 'flux':
      return isForcedByFlux(resource, applier.by);
    case 'argo-cd':
      return isForcedByArgoCd(resource, applier.by) || argoCdHookOf(resource) !== undefined;
    case 'script':
      return asksToBeReplaced(resource);
    case 'unknown':
      return isForcedByFlux(resource) || isForcedByArgoCd(resource) || argoCdHookOf(resource) !== undefined;
  }
}

/** Whether `Replacing` covers it. */
export function asksToBeReplaced({ kind, annotations }: Resource): boolean {
  return kind === 'Job.batch' && annotations[JOB_CHECKSUM] !== undefined;
}

/** The annotation that makes it a hook under Argo CD, which creates those anew at every sync. */
export function argoCdHookOf({ annotations }: Resource): string | undefined {
  return HOOKS.find((key) => annotations[key]);
}

/** Whether Argo CD has this option for an object, from the object's annotation or from its Application. */
export function hasSyncOption({ annotations }: Resource, application: Application | undefined, option: string): boolean {
  const own = (annotations[SYNC_OPTIONS] ?? '').split(',').map((one) => one.trim());
  return own.includes(option) || (application?.spec.syncPolicy?.syncOptions?.includes(option) ?? false);
}

function isForcedByFlux({ annotations, labels }: Resource, kustomization?: Kustomization): boolean {
  if (kustomization?.spec.force) return true;
  return [annotations, labels].some((marks) => marks[FLUX_FORCE]?.toLowerCase() === 'enabled');
}

function isForcedByArgoCd(resource: Resource, application?: Application): boolean {
  const has = (option: string): boolean => hasSyncOption(resource, application, option);
  // Argo CD does not read this one from an Application's options.
  if (!hasSyncOption(resource, undefined, 'Force=true')) return false;
  return has('Replace=true') || has('ServerSideApply=false') || !has('ServerSideApply=true');
}
