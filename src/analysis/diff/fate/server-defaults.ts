// Two ways to write a field are the same to the API server if it stores them alike.
import { Data, isPlainObject } from '../../../common/objects';
import { parseQuantity } from '../../../manifest/quantity';

/** Within pod and claim templates, by the name of the field. */
const DEFAULTS: ReadonlyMap<string, unknown> = new Map<string, unknown>([
  ['dnsPolicy', 'ClusterFirst'],
  ['schedulerName', 'default-scheduler'],
  ['terminationGracePeriodSeconds', 30],
  ['terminationMessagePath', '/dev/termination-log'],
  ['terminationMessagePolicy', 'File'],
  ['protocol', 'TCP'],
  ['scheme', 'HTTP'],
  ['timeoutSeconds', 1],
  ['periodSeconds', 10],
  ['successThreshold', 1],
  ['failureThreshold', 3],
  ['defaultMode', 0o644],
  ['volumeMode', 'Filesystem'],
  ['apiVersion', 'v1'],
  ['kind', 'PersistentVolumeClaim'],
  ['value', ''],
  ['subPath', ''],
  ['readOnly', false],
  ['hostNetwork', false],
  ['hostPID', false],
  ['hostIPC', false],
  ['stdin', false],
  ['tty', false],
]);

/** Maps whose keys are the user's. */
const FREE_MAPS = new Set(['labels', 'annotations', 'matchLabels', 'nodeSelector', 'parameters', 'volumeAttributes', 'data', 'binaryData']);
const QUANTITY_MAPS = new Set(['requests', 'limits']);

/** A value without what is empty or a default, and with numbers for quantities. Nothing if nothing is left of it. */
export function asStored(value: unknown, field: string): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => asStored(item, field) ?? {}) : undefined;
  if (!isPlainObject(value)) return value ?? undefined;

  const entries = storedEntries(value, field).filter(([, stored]) => stored !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function storedEntries(map: Data, field: string): [string, unknown][] {
  const entries = Object.entries(map);
  if (FREE_MAPS.has(field)) return entries;
  if (QUANTITY_MAPS.has(field)) return entries.map(([key, quantity]) => [key, parseQuantity(quantity) ?? quantity]);
  return entries.filter(([key]) => !isDefault(map, key)).map(([key, member]) => [key, asStored(member, key)]);
}

function isDefault(map: Data, key: string): boolean {
  if (key === 'status') return map.status?.phase === 'Pending';
  if (key === 'imagePullPolicy') return map[key] === defaultPullPolicy(String(map.image));
  return DEFAULTS.has(key) && DEFAULTS.get(key) === map[key];
}

function defaultPullPolicy(image: string): string {
  const [named, digest] = image.split('@');
  const [, tag] = /:([^/:]+)$/.exec(named) ?? [];
  const isLatest = tag === 'latest' || (tag === undefined && digest === undefined);
  return isLatest ? 'Always' : 'IfNotPresent';
}
