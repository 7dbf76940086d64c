import { CRD } from './kinds';
import { SYNC_OPTIONS } from './replacement';

const HOLDS_DATA = new Set(['Namespace', CRD, 'PersistentVolume', 'PersistentVolumeClaim']);

/** Whether deleting an object of this kind deletes data. */
export function holdsData(kind: string): boolean {
  return HOLDS_DATA.has(kind);
}

/** Without the second, an object that has left Git would keep its Application OutOfSync for ever. */
export const RETAINED_BY_ARGO_CD: Readonly<Record<string, string>> = {
  [SYNC_OPTIONS]: 'Prune=false,Delete=false',
  'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
};
