// Requests and limits, and the objects that bound them.
import { all, choice, chooseFrom, each, fields, filled, forbid, needs, unique } from './checks';
import { Check, Inspection } from './inspection';
import { keys, values } from './metadata';
import { quantity } from './values';
import { labelKey } from '../../../common/names';
import { Format, show } from '../../../common/problems';
import * as k8s from '../../../manifest/types';
import { exceeds, Quantity, thousandths } from '../../../model/compute';

type Amounts = Readonly<Record<string, Quantity>>;

const OF_CONTAINERS = ['cpu', 'memory', 'ephemeral-storage'];
const OF_QUOTAS = [
  ...OF_CONTAINERS.flatMap((name) => [name, `requests.${name}`, `limits.${name}`]),
  ...['requests.storage', 'pods', 'services', 'services.nodeports', 'services.loadbalancers', 'replicationcontrollers'],
  ...['resourcequotas', 'secrets', 'configmaps', 'persistentvolumeclaims'],
];

function resourceName(standard: readonly string[]): Format {
  return (name) => {
    if (standard.includes(name)) return undefined;
    if (name.includes('/') || /^(requests\.)?hugepages-/.test(name)) return labelKey(name);
    return `is not a resource there; ${chooseFrom(name, standard, `use one of ${standard.join(', ')}, or a name with a domain`)}`;
  };
}

function isExtended(name: string): boolean {
  return name.includes('/') && !name.includes('kubernetes.io/');
}

function wholeDevices(amounts: Amounts, at: Inspection): void {
  for (const name in amounts) {
    if (!isExtended(name) || (thousandths(amounts[name]) ?? 0) % 1000 === 0) continue;
    at.refuse(`has ${show(amounts[name])} at ${at.fieldBelow(name)}, which cannot be divided`, 'use a whole number');
  }
}

const containerAmounts: Check<Amounts> = all(keys(resourceName(OF_CONTAINERS)), values(quantity), wholeDevices);

function requestsWithinLimits({ requests = {}, limits = {} }: k8s.ResourceRequirements, at: Inspection): void {
  for (const name in requests) {
    const request = requests[name];
    const limit = limits[name];
    const mustEqual = isExtended(name) || name.startsWith('hugepages-');
    if (exceeds(request, limit)) {
      at.refuse(`requests ${request} of ${name} at ${at.field}, above its limit of ${limit}`, 'lower the request or raise the limit');
    } else if (mustEqual && (limit === undefined || exceeds(limit, request))) {
      const problem = `requests ${request} of ${name} at ${at.field}, which cannot be overcommitted`;
      at.miss(problem, 'set its limit to the same amount', request, at.written('limits', name));
    }
  }
}

export const requirements: Check<k8s.ResourceRequirements> = fields(
  { requests: containerAmounts, limits: containerAmounts },
  requestsWithinLimits,
);

const SCOPE = choice(
  'Terminating',
  'NotTerminating',
  'BestEffort',
  'NotBestEffort',
  'PriorityClass',
  'CrossNamespacePodAffinity',
  'VolumeAttributesClass',
);

export const resourceQuota: Check<k8s.ResourceQuotaSpec> = fields({
  hard: all(keys(resourceName(OF_QUOTAS)), values(quantity)),
  scopes: each(filled(SCOPE)),
  scopeSelector: fields({
    matchExpressions: each(
      fields({ scopeName: SCOPE, operator: choice('In', 'NotIn', 'Exists', 'DoesNotExist') }, needs('scopeName', 'operator')),
    ),
  }),
});

const ASCENDING = ['min', 'defaultRequest', 'default', 'max'] as const;

function boundsAscend(item: k8s.LimitRangeItem, at: Inspection): void {
  for (const [index, lower] of ASCENDING.entries()) {
    for (const [name, amount] of Object.entries(item[lower] ?? {})) {
      const upper = ASCENDING.slice(index + 1).find((bound) => exceeds(amount, item[bound]?.[name]));
      if (!upper) continue;
      at.refuse(
        `has ${amount} at ${at.fieldBelow(lower, name)}, above the ${upper} of ${item[upper]?.[name]}`,
        `keep the order ${ASCENDING.join(', ')}`,
      );
    }
  }
}

const containerResources = keys(resourceName(OF_CONTAINERS));
const limitType = choice('Container', 'Pod', 'PersistentVolumeClaim');

function boundsSuitType(item: k8s.LimitRangeItem, at: Inspection): void {
  const { type } = item;
  if (!type?.includes('/')) at.visit('type', type, limitType);
  if (type === 'Pod') {
    const defaults = (['default', 'defaultRequest'] as const).filter((name) => Object.keys(item[name] ?? {}).length > 0);
    forbid(at, item, defaults, 'for the type Pod');
  }
  if (type === 'Pod' || type === 'Container') {
    for (const bound of [...ASCENDING, 'maxLimitRequestRatio'] as const) at.visit(bound, item[bound], containerResources);
  }
  // A bound that is left empty counts, as 0.
  const boundsStorage = ['min', 'max'].some((bound) => at.written(bound, 'storage') !== undefined);
  if (type === 'PersistentVolumeClaim' && !boundsStorage) {
    at.miss(`bounds no storage at ${at.field}`, 'set min.storage or max.storage', at.written());
  }
}

export const limitRange: Check<k8s.LimitRangeSpec> = fields({
  limits: each(
    all(needs('type'), boundsSuitType, boundsAscend),
    unique('type', ({ type }) => type),
  ),
});
