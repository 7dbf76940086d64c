// Why the API server would refuse to update an object.
import { immutableFieldsOf, ImmutableField } from './immutable-fields';
import { asStored } from './server-defaults';
import { Data, firstDifference, valueAt } from '../../../common/objects';
import { show } from '../../../common/problems';
import { CRD } from '../../../manifest/kinds';
import { parseQuantity } from '../../../manifest/quantity';
import { isKind, Resource, ResourceOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { defaultStorageClass, storageClassOf } from '../../../model/storage';
import { CLAIM } from '../../../model/supplies';
import { Pair } from '../change';

type Objector<Kind extends string> = (pair: Pair<ResourceOf<Kind>>, after: Snapshot) => Iterable<string>;

/** Each is a clause such as `spec.selector cannot change`. */
export function objectionsTo(pair: Pair, after: Snapshot): string[] {
  const ofFields = immutableFieldsOf(after, pair.after).flatMap((field) => objectionToField(pair, field) ?? []);
  const of = <Kind extends string>(kind: Kind, objector: Objector<Kind>): Iterable<string> =>
    isKind(pair.after, kind) ? objector(pair as Pair<ResourceOf<Kind>>, after) : [];
  const all = [
    ...ofFields,
    ...of('Deployment.apps', toDeploymentStrategy),
    ...of('StatefulSet.apps', toSetStrategy),
    ...of('Job.batch', toJob),
    ...of('Pod', toPod),
    ...of('Service', toService),
    ...of(CLAIM, toClaim),
    ...of('ConfigMap', toFrozenData),
    ...of('Secret', toFrozenData),
    ...of(CRD, toDefinition),
  ];
  return [...new Set(all)];
}

function objectionToField({ before, after }: Pair, { path, byDefault, mayComeAndGo }: ImmutableField): string | undefined {
  const storedIn = ({ manifest }: Resource) => asStored(valueAt(manifest, path) ?? byDefault, path.at(-1) ?? '');
  const [was, is] = [storedIn(before), storedIn(after)];
  if (mayComeAndGo && (was === undefined || is === undefined)) return undefined;
  return objectionToChange(path.join('.'), was, is);
}

/** Values are shown only for a field that is itself a name or a number. A template may hold a password. */
function objectionToChange(field: string, was: unknown, is: unknown): string | undefined {
  const within = firstDifference(was, is);
  if (!within) return undefined;
  if (within.length > 0) return `${field} cannot change, and differs at ${within.join('.')}`;
  if (typeof was === 'object' || typeof is === 'object') return `${field} cannot change`;
  const shown = (value: unknown) => (value === undefined ? 'nothing' : show(value));
  return `${field} cannot change from ${shown(was)} to ${shown(is)}`;
}

function* changeOf(field: string, was: unknown, is: unknown): Iterable<string> {
  const objection = objectionToChange(field, asStored(was, field), asStored(is, field));
  if (objection) yield objection;
}

function without(map: object | undefined, keys: readonly string[]): Data {
  return Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !keys.includes(key)));
}

function* toDeploymentStrategy({ before, after }: Pair<ResourceOf<'Deployment.apps'>>): Iterable<string> {
  const { type, rollingUpdate } = before.spec.strategy ?? {};
  const hasDefaults = type !== 'Recreate' && rollingUpdate === undefined;
  if (hasDefaults && after.spec.strategy?.type === 'Recreate') yield lingeringDefaults('strategy', 'Recreate');
}

function* toSetStrategy({ before, after }: Pair<ResourceOf<'StatefulSet.apps'>>): Iterable<string> {
  const { type, rollingUpdate } = before.spec.updateStrategy ?? {};
  const hasDefaults = type === undefined && rollingUpdate === undefined;
  if (hasDefaults && after.spec.updateStrategy?.type === 'OnDelete') yield lingeringDefaults('updateStrategy', 'OnDelete');
}

function lingeringDefaults(field: string, type: string): string {
  const patch = JSON.stringify({ spec: { [field]: { type, rollingUpdate: null } } });
  return `a server-side apply keeps the defaults of spec.${field}.rollingUpdate, which ${type} forbids; \`kubectl patch --patch '${patch}'\` clears them`;
}

function* toJob({ before, after }: Pair<ResourceOf<'Job.batch'>>): Iterable<string> {
  const fixedPart = ({ spec: { template } }: ResourceOf<'Job.batch'>): unknown => {
    if (!before.spec.suspend) return template;
    // A Job that has yet to start may be sent to other nodes.
    return { spec: without(template?.spec, ['nodeSelector', 'tolerations', 'affinity', 'schedulingGates']) };
  };
  yield* changeOf('spec.template', fixedPart(before), fixedPart(after));

  const isElastic = after.spec.completionMode === 'Indexed' && after.spec.completions === after.spec.parallelism;
  const completionsOf = ({ spec }: ResourceOf<'Job.batch'>) => spec.completions ?? (spec.parallelism === undefined ? 1 : undefined);
  const isStated = before.spec.completions !== undefined || after.spec.completions !== undefined;
  if (isStated && !isElastic) yield* changeOf('spec.completions', completionsOf(before), completionsOf(after));
}

function* toPod({ before, after }: Pair<ResourceOf<'Pod'>>): Iterable<string> {
  const withoutImages = (containers: readonly object[] = []) => containers.map((one) => without(one, ['image', 'imagePullPolicy']));
  const fixedPart = ({ spec }: ResourceOf<'Pod'>): Data => ({
    restartPolicy: 'Always',
    ...without(spec, ['activeDeadlineSeconds', 'tolerations', 'schedulingGates']),
    containers: withoutImages(spec.containers),
    initContainers: withoutImages(spec.initContainers),
  });
  yield* changeOf('spec', fixedPart(before), fixedPart(after));
}

function* toService({ before: { spec: was }, after: { spec: is } }: Pair<ResourceOf<'Service'>>): Iterable<string> {
  if (was.type === 'ExternalName' || is.type === 'ExternalName') return;

  // An address that is left out stays as it is, and one that is put in may be the one that the cluster gave out.
  const [oldAddress, newAddress] = [was, is].map(({ clusterIP, clusterIPs }) => clusterIP || clusterIPs?.[0]);
  if (newAddress && (oldAddress || newAddress === 'None')) yield* changeOf('spec.clusterIP', oldAddress, newAddress);

  if (oldAddress === 'None' && (is.type === 'NodePort' || is.type === 'LoadBalancer')) {
    yield `a headless Service cannot become a ${is.type}`;
  }

  if (was.type === 'LoadBalancer' && is.type === 'LoadBalancer') {
    yield* changeOf('spec.loadBalancerClass', was.loadBalancerClass, is.loadBalancerClass);
  }
}

function* toClaim({ before, after }: Pair<ResourceOf<typeof CLAIM>>, snapshot: Snapshot): Iterable<string> {
  const [was, is] = [before.spec, after.spec];
  if (was.volumeName) yield* changeOf('spec.volumeName', was.volumeName, is.volumeName);

  const oldClass = was.storageClassName ?? defaultStorageClass(snapshot)?.name;
  if (was.storageClassName === is.storageClassName) {
    yield* toSize({ before, after }, snapshot);
  } else if (oldClass === undefined) {
    yield `spec.storageClassName cannot change to ${show(is.storageClassName)}, unless that is the default class which the claim was given`;
  } else {
    yield* changeOf('spec.storageClassName', oldClass, is.storageClassName);
    yield* toSize({ before, after }, snapshot);
  }
}

function* toSize({ before, after }: Pair<ResourceOf<typeof CLAIM>>, snapshot: Snapshot): Iterable<string> {
  const [was, is] = [before, after].map(({ spec }) => spec.resources?.requests?.storage);
  const growth = (parseQuantity(is) ?? NaN) - (parseQuantity(was) ?? NaN);
  if (growth < 0) yield `a claim cannot shrink from ${was} to ${is}`;
  if (!(growth > 0)) return;

  const storageClass = storageClassOf(snapshot, after);
  if (after.spec.storageClassName === '') yield `a claim without a class cannot grow from ${was} to ${is}`;
  if (storageClass && !storageClass.spec.allowVolumeExpansion) {
    yield `it cannot grow from ${was} to ${is}, since the StorageClass ${storageClass.name} lacks allowVolumeExpansion`;
  }
}

/** It names no key, since a slip of the colon turns a secret into one. */
function* toFrozenData({ before, after }: Pair): Iterable<string> {
  if (before.manifest.immutable !== true) return;
  if (after.manifest.immutable !== true) yield 'immutable cannot be turned off';
  if (firstDifference(storedData(before), storedData(after))) yield 'its data cannot change, since it is marked immutable';
}

function storedData({ manifest: { data, binaryData, stringData } }: Resource): Data {
  const encoded = Object.entries(stringData ?? {}).map(([key, text]) => [key, Buffer.from(String(text)).toString('base64')]);
  return { ...data, ...binaryData, ...Object.fromEntries(encoded) };
}

function* toDefinition({ before, after }: Pair<ResourceOf<typeof CRD>>): Iterable<string> {
  const stored = before.spec.versions?.find(({ storage }) => storage)?.name;
  if (stored && !after.spec.versions?.some(({ name }) => name === stored)) {
    yield `the version ${stored} cannot be dropped while it is in status.storedVersions`;
  }
}
