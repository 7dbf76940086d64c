import { CRD } from './kinds';

const HOLDS_DATA = new Set(['Namespace', CRD, 'PersistentVolume', 'PersistentVolumeClaim']);

/** Whether deleting an object of this kind deletes data. */
export function holdsData(kind: string): boolean {
  return HOLDS_DATA.has(kind);
}
