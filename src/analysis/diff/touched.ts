import { oncePerChange } from './change';
import { Resource } from '../../manifest/resource';

/** The objects that a change adds, alters or removes. One that it alters is there as it will be. */
export const touchedBy = oncePerChange(
  ({ added, changed, removed }): ReadonlySet<Resource> => new Set([...added, ...changed.map(({ after }) => after), ...removed]),
);
