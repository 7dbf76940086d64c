import { Data } from '../../../common/objects';
import { kindOf } from '../../../manifest/kinds';

const HOOK = 'helm.sh/hook';
const TEST_EVENT = /^test(-success|-failure)?$/;
const INSTALL_EVENT = /^((pre|post)-(install|upgrade)|crd-install)$/;
const RUNS_ONCE = new Set(['Job.batch', 'Pod']);

function listIn(manifest: Data, annotation: string): string[] {
  return String(manifest.metadata.annotations?.[annotation] ?? '')
    .toLowerCase()
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

export function isHook(manifest: Data): boolean {
  return listIn(manifest, HOOK).length > 0;
}

export function isTestHook(manifest: Data): boolean {
  const events = listIn(manifest, HOOK);
  return events.length > 0 && events.every((event) => TEST_EVENT.test(event));
}

/** Why a hook cannot be an ordinary object, as one that only has to exist can. */
export function hookProblem(manifest: Data): string | undefined {
  const events = listIn(manifest, HOOK);
  if (events.length === 0) return undefined;
  const hook = `is a ${events.join(' and ')} hook`;
  if (!events.some((event) => INSTALL_EVENT.test(event))) return `${hook}, an event that only Helm has`;
  if (RUNS_ONCE.has(kindOf(manifest))) return `${hook}, which only Helm can run at the right moment`;
  return listIn(manifest, `${HOOK}-delete-policy`).includes('hook-succeeded')
    ? `${hook}, which only Helm would delete after use`
    : undefined;
}

/** Argo CD would read Helm's annotations, and delete and recreate the object on each sync. */
export function withoutHookAnnotations(manifest: Data): Data {
  const annotations = Object.entries(manifest.metadata.annotations ?? {}).filter(([key]) => key !== HOOK && !key.startsWith(`${HOOK}-`));
  return { ...manifest, metadata: { ...manifest.metadata, annotations: Object.fromEntries(annotations) } };
}
