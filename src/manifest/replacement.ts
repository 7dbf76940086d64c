// The annotations by which a tool deletes and creates an object that it cannot change in place. Each is a stored format.

/** On a Job that `Replacing` covers: a checksum of its spec. The API server decides whether the Job is replaced, and never this value. */
export const JOB_CHECKSUM = 'keelson/job-checksum';

export const FLUX_FORCE = 'kustomize.toolkit.fluxcd.io/force';
export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

export const REPLACED_BY_FLUX: Readonly<Record<string, string>> = { [FLUX_FORCE]: 'enabled' };

/**
 * This is `kubectl apply --force`, which deletes an object only once a patch to it is refused, and does not work server-side.
 * Argo CD's better known `Replace=true,Force=true` would delete it at every sync.
 */
export const REPLACED_BY_ARGO_CD: Readonly<Record<string, string>> = { [SYNC_OPTIONS]: 'Force=true,ServerSideApply=false' };
