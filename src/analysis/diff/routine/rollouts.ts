// Pods that are replaced, and configuration that changes under those that are not.
import { groupBy, valueAt } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { describe, isKind, Resource } from '../../../manifest/resource';
import { CHECKSUM, configMapsReadBy, ROLLING_KINDS, secretsReadBy } from '../../../model/config-maps';
import { containersOf, declaredWorkloads, Workload, workloadOf } from '../../../model/workloads';
import { Change, Pair } from '../change';
import { Detector, Effect } from '../effect';
import { changedFields, differingPaths } from '../fields';

const TEMPLATE = 'spec.template.';
const CHECKSUM_FIELD = `${TEMPLATE}metadata.annotations.${CHECKSUM}`;
const IMAGE_FIELD = /ontainers\[[^\]]*\]\.image$/;
/** A Job's template cannot be changed, which is for the group Stuck to tell. */
const UPDATED_KINDS = new Set([...ROLLING_KINDS, 'CronJob.batch', 'Pod']);

const RESTART_BY_HAND = 'restart them once it is applied, with `kubectl rollout restart`';

/** Workloads that get the same images and nothing else are one effect. */
export const rollouts: Detector = (change) => {
  const explained = new Set(configChanges(change).flatMap(({ restarted }) => restarted));
  const effects = change.changed.flatMap((pair) => rolloutOf(pair, explained.has(pair.after)) ?? []);
  const alike = groupBy(effects, (effect) => (effect.id === 'image-changed' && !effect.details?.length ? effect.outcome : effect));
  return Array.from(alike.values(), ([first, ...others]) => {
    const related = others.map(({ resource }) => resource);
    return related.length === 0 ? first : { ...first, related, details: related.map((resource) => `so does ${describe(resource)}`) };
  });
};

/** @param hasNewConfig whether the effect of a ConfigMap tells of its restart */
function rolloutOf(pair: Pair, hasNewConfig: boolean): Omit<Effect, 'group'> | undefined {
  const { before, after: resource } = pair;
  if (!UPDATED_KINDS.has(resource.kind)) return undefined;
  const fields = changedFields(pair).filter((field) => !hasNewConfig || field !== CHECKSUM_FIELD);
  const images = imageChanges(workloadOf(before), workloadOf(resource));
  const also = (others: readonly string[]): string[] => (others.length > 0 ? [`also changes ${listed(others)}`] : []);

  if (images.length > 0) {
    const outcome = `${replacesPods(resource) ? 'restarts its pods with' : 'gives new pods'} ${images.join(', ')}`;
    return { id: 'image-changed', resource, outcome, details: also(fields.filter((field) => !IMAGE_FIELD.test(field))) };
  }
  const ofPods = fields.filter((field) => field.startsWith(TEMPLATE));
  if (ofPods.length === 0 || !replacesPods(resource)) return undefined;
  const outcome = `restarts its pods, for a change of ${listed(ofPods.map((field) => field.slice(TEMPLATE.length)))}`;
  return { id: 'pods-restart', resource, outcome, details: also(fields.filter((field) => !field.startsWith(TEMPLATE))) };
}

function imageChanges(earlier: Workload | undefined, later: Workload | undefined): string[] {
  const images = new Map(containersOf(earlier?.pod ?? {}).map(({ name, image }) => [name, image]));
  const changes = containersOf(later?.pod ?? {}).flatMap(({ name, image }) => {
    const old = images.get(name);
    return image === undefined || old === undefined || old === image ? [] : [`${image} in place of ${withoutSharedName(old, image)}`];
  });
  return [...new Set(changes)];
}

/** Only the tag or digest of the old image, if the new one is of the same repository. */
function withoutSharedName(old: string, image: string): string {
  const [name] = /^(.*\/)?[^:@]*/.exec(image)!;
  const isSameRepository = old.startsWith(`${name}:`) || old.startsWith(`${name}@`);
  return isSameRepository ? old.slice(name.length + 1) : old;
}

function replacesPods({ kind, manifest }: Resource): boolean {
  const waits = valueAt(manifest, ['spec', 'updateStrategy', 'type']) === 'OnDelete' || valueAt(manifest, ['spec', 'paused']) === true;
  return ROLLING_KINDS.has(kind) && !waits;
}

interface ConfigChange {
  readonly resource: Resource;
  readonly keys: readonly string[];
  readonly restarted: readonly Resource[];
  readonly running: readonly Resource[];
}

export const configUnderPods: Detector = (change) =>
  configChanges(change).map(({ resource, keys, restarted, running }) => {
    const names = (workloads: readonly Resource[]): string => listed(workloads.map(describe), 3);
    const changes = `changes ${listed(keys)}`;
    if (running.length === 0) {
      return { id: 'config-changed', resource, outcome: `${changes}, and restarts ${names(restarted)}`, related: restarted };
    }
    return {
      id: 'config-under-pods',
      resource,
      outcome: `${changes} under the running pods of ${names(running)}, which do not restart`,
      details: restarted.length > 0 ? [`it does restart ${names(restarted)}`] : undefined,
      remedy:
        resource.kind === 'Secret' ? RESTART_BY_HAND : `opt in with \`Restarting.onConfigMapChange(construct)\`, or ${RESTART_BY_HAND}`,
      related: restarted,
    };
  });

/** Those that a workload reads which was there before. Jobs read the current data when they start. */
function configChanges(change: Change): ConfigChange[] {
  const pairs = [...change.changedOfKind('ConfigMap'), ...change.changedOfKind('Secret')];
  if (pairs.length === 0) return [];
  const lasting = declaredWorkloads(change.after).filter(({ resource }) => !resource.kind.endsWith('.batch') && change.earlier(resource));
  const readings = lasting.flatMap((workload) => [
    ...configMapsReadBy(workload).map((name) => ({ workload, key: `ConfigMap ${workload.namespace}/${name}` })),
    ...secretsReadBy(workload).map((name) => ({ workload, key: `Secret ${workload.namespace}/${name}` })),
  ]);
  const readers = groupBy(readings, ({ key }) => key);

  return pairs.flatMap(({ before, after: resource }) => {
    const keys = differingPaths(dataOf(before), dataOf(resource));
    const reading = (readers.get(describe(resource)) ?? []).map(({ workload }) => workload.resource);
    if (keys.length === 0 || reading.length === 0) return [];
    const restarted = reading.filter((reader) => restarts(change, reader));
    return [{ resource, keys, restarted, running: reading.filter((reader) => !restarted.includes(reader)) }];
  });
}

/** A Secret's value is the same in `data` as in `stringData`. */
function dataOf(resource: Resource): Record<string, string> {
  if (isKind(resource, 'ConfigMap')) return { ...resource.spec.data, ...resource.spec.binaryData };
  if (!isKind(resource, 'Secret')) return {};
  const { data, stringData = {} } = resource.spec;
  const encoded = Object.entries(stringData).map(([key, value]) => [key, Buffer.from(value).toString('base64')]);
  return { ...data, ...Object.fromEntries(encoded) };
}

/** Its template changes too, or it asks Stakater's Reloader to watch. */
function restarts(change: Change, reader: Resource): boolean {
  if (!replacesPods(reader)) return false;
  if (Object.entries(reader.annotations).some(([key, value]) => key.includes('reloader.stakater.com/') && value !== 'false')) return true;
  return changedFields({ before: change.earlier(reader)!, after: reader }).some((field) => field.startsWith(TEMPLATE));
}
