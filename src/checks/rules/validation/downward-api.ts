// What a pod may read about itself.
import { all, choice, fields, is, needs } from './checks';
import { Check, Inspection } from './inspection';
import { labelKey } from '../../../common/names';
import { parseQuantity } from '../../../manifest/quantity';
import * as k8s from '../../../manifest/types';

const ONE_ENTRY = /^metadata\.(labels|annotations)\['(.*)'\]$/;

const entryKey = is((path) => {
  const [, map, key] = ONE_ENTRY.exec(path)!;
  return labelKey(map === 'annotations' ? key.toLowerCase() : key);
});

function podField(...paths: string[]): Check<k8s.ObjectFieldSelector> {
  const plainPath = choice('metadata.name', 'metadata.namespace', 'metadata.uid', ...paths);
  const fieldPath: Check<string> = (path, at) => {
    if (ONE_ENTRY.test(path)) entryKey(path, at);
    else plainPath(path, at);
  };
  return fields({ apiVersion: choice('v1'), fieldPath }, needs('fieldPath'));
}

// `spec.host` is an old name of `spec.nodeName`.
export const fieldOfVariable = podField(
  'spec.nodeName',
  'spec.host',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.hostIPs',
  'status.podIP',
  'status.podIPs',
);
export const fieldOfVolume = podField('metadata.labels', 'metadata.annotations');

const standardResource = choice(...['cpu', 'memory', 'ephemeral-storage'].flatMap((name) => [`limits.${name}`, `requests.${name}`]));

const CPU_UNITS = ['1m', '1'];
const BYTE_UNITS = '1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei'.split(' ');

function divisorIsUnit({ resource = '', divisor }: k8s.ResourceFieldSelector, at: Inspection): void {
  const amount = parseQuantity(divisor);
  const units = resource.endsWith('.cpu') ? CPU_UNITS : BYTE_UNITS;
  if (!amount || units.some((unit) => parseQuantity(unit) === amount)) return;
  at.refuse(`has ${divisor} at ${at.fieldBelow('divisor')}, which is not a unit`, `use one of ${units.join(', ')}`, resource);
}

export const resourceOfVariable: Check<k8s.ResourceFieldSelector> = fields(
  {
    resource: (name, at) => {
      if (!/^(limits|requests)\.hugepages-/.test(name)) standardResource(name, at);
    },
  },
  needs('resource'),
  divisorIsUnit,
);

export const resourceOfVolume: Check<k8s.ResourceFieldSelector> = all(resourceOfVariable, needs('containerName'));
