import { all, choice, demand, each, faultAndRemedy, fields, filled, forbid, is, needs } from './checks';
import { Check, Inspection } from './inspection';
import { qualifiedName } from './values';
import { memoize } from '../../../common/memoize';
import { labelKey, labelValue } from '../../../common/names';
import { Format, show } from '../../../common/problems';
import * as k8s from '../../../manifest/types';

const MAX_ANNOTATION_BYTES = 256 * 1024;

/** Checks the keys of a map. */
export function keys(format: Format): Check<object> {
  return (map, at) => {
    for (const key in map) {
      const complaint = format(key);
      if (!complaint) continue;
      const [fault, remedy] = faultAndRemedy(complaint);
      at.refuse(`has the key ${show(key)} in ${at.field}, which ${fault}`, remedy, key);
    }
  };
}

/** Checks the values of a map. */
export function values<T>(check: Check<T>): Check<Readonly<Record<string, T>>> {
  return (map, at) => {
    for (const key in map) at.visit(key, map[key], check);
  };
}

/** The bytes of a map's values. */
export function sizeOf(map: k8s.Labels | undefined, encoding: BufferEncoding = 'utf8'): number {
  let size = 0;
  for (const key in map) size += Buffer.byteLength(map[key], encoding);
  return size;
}

// An app has few different keys, on very many objects.
const labelKeys = keys(memoize((key: string) => labelKey(key)));
const annotationKeys = keys(memoize((key: string) => labelKey(key.toLowerCase())));

export const labels: Check<k8s.Labels> = all(labelKeys, values(is(labelValue)));

export const annotations: Check<k8s.Labels> = all(annotationKeys, (map, at) => {
  let size = sizeOf(map);
  for (const key in map) size += key.length;
  if (size > MAX_ANNOTATION_BYTES) at.refuse(`has ${size} bytes in ${at.field}`, `keep them within ${MAX_ANNOTATION_BYTES}`);
});

/** Whether a requirement has values if, and only if, its operator compares them. */
export function valuesSuitOperator(requirement: k8s.LabelSelectorRequirement, at: Inspection): void {
  const { operator } = requirement;
  if (operator === 'In' || operator === 'NotIn') demand(at, 'values', requirement.values, `list some for the operator ${operator}`);
  if (operator === 'Exists' || operator === 'DoesNotExist') forbid(at, requirement, ['values'], `with the operator ${operator}`);
}

export const selector: Check<k8s.LabelSelector> = fields({
  matchLabels: labels,
  matchExpressions: each(
    fields(
      { key: qualifiedName, operator: choice('In', 'NotIn', 'Exists', 'DoesNotExist'), values: each(is(labelValue)) },
      needs('key', 'operator'),
      valuesSuitOperator,
    ),
  ),
});

function oneController(owners: readonly k8s.OwnerReference[], at: Inspection): void {
  const controllers = owners.filter(({ controller }) => controller);
  if (controllers.length > 1) at.refuse(`has ${controllers.length} controllers in ${at.field}`, 'set controller on only one');
}

export const metadata: Check<k8s.ObjectMeta> = fields({
  labels,
  annotations,
  finalizers: each(filled(qualifiedName)),
  ownerReferences: each(needs('apiVersion', 'kind', 'name', 'uid'), oneController),
});
