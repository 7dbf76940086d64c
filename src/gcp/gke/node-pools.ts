import * as container from '#imports/container.cnrm.cloud.google.com';
import { GkeNodePool, GkeTaintEffect } from './cluster-props';
import { boolean, integer, matching, oneOf, struct } from '../../common/formats';
import { labelKey, labelValue } from '../../common/names';
import { Format, Problems, show } from '../../common/problems';
import { checkDiskSize, diskFor, gibibytesOf } from '../formats';
import { computeName, digestOf, Site } from '../site';

export const DEFAULT_POOLS: GkeNodePool[] = [{ name: 'general', maxNodes: 3 }];

const machineType: Format = matching(/^[a-z][a-z0-9]*(-[a-z0-9]+)+$/, 'a machine type such as e2-standard-4');
const nodeLabelKey: Format = (key) =>
  /^([^/]+\.)?(kubernetes|k8s)\.io\//.test(key) && !/(^|\.)(node|kubelet)\.kubernetes\.io\//.test(key)
    ? 'has a prefix that Kubernetes reserves; use your own domain'
    : labelKey(key);
const diskType: Format = matching(/^(pd|hyperdisk)(-[a-z]+)+$/, 'a disk type such as pd-ssd');

export function withDefaults(pool: GkeNodePool) {
  return {
    ...pool,
    minNodes: pool.minNodes ?? 1,
    maxPodsPerNode: pool.maxPodsPerNode ?? 110,
    maxSurge: pool.maxSurge ?? 1,
    maxUnavailable: pool.maxUnavailable ?? 0,
    taints: (pool.taints ?? []).map(({ key, value, effect }) => ({ key, value, effect: effect ?? GkeTaintEffect.NO_SCHEDULE })),
  };
}

/** Returns whether the pools are sound enough to be counted. */
export function checkPools(problems: Problems, pools: GkeNodePool[]): boolean {
  if (!problems.checkEach('nodePools', pools, struct)) return false;
  if (!pools.map((pool, index) => checkPool(problems, `nodePools[${index}]`, pool)).every(Boolean)) return false;
  pools.forEach(({ name }, index) => {
    if (pools.findIndex((other) => other.name === name) < index) {
      problems.add(`nodePools[${index}].name ${show(name)} is used twice; give each pool its own`);
    }
  });
  if (!pools.some((pool) => withDefaults(pool).taints.every(({ effect }) => effect === GkeTaintEffect.PREFER_NO_SCHEDULE))) {
    problems.add("nodePools has no pool on which the cluster's DNS could run; add one without taints");
  }
  return true;
}

function checkPool(problems: Problems, at: string, pool: GkeNodePool): boolean {
  const sound = [
    // GKE allows 40 characters, and the digest takes nine.
    problems.require(`${at}.name`, pool.name, computeName(31)),
    problems.require(`${at}.maxNodes`, pool.maxNodes, integer(1, 1000)),
    problems.check(`${at}.minNodes`, pool.minNodes, integer(0)),
    problems.check(`${at}.maxPodsPerNode`, pool.maxPodsPerNode, integer(8, 256)),
    problems.check(`${at}.maxSurge`, pool.maxSurge, integer(0)),
    problems.check(`${at}.maxUnavailable`, pool.maxUnavailable, integer(0)),
    problems.checkEach(`${at}.taints`, pool.taints, struct),
  ].every(Boolean);
  problems.check(`${at}.machineType`, pool.machineType, machineType);
  checkDiskSize(problems, `${at}.diskSize`, pool.diskSize, 12);
  problems.check(`${at}.diskType`, pool.diskType, (type) => diskType(type) ?? diskFor(pool.machineType)(type));
  problems.check(`${at}.spot`, pool.spot, boolean);
  problems.check(`${at}.retain`, pool.retain, boolean);
  problems.checkMap(`${at}.nodeLabels`, pool.nodeLabels, nodeLabelKey, labelValue);
  if (!sound) return false;

  const { minNodes, maxNodes, maxSurge, maxUnavailable, taints } = withDefaults(pool);
  if (minNodes > maxNodes) problems.add(`${at}.minNodes ${minNodes} is above maxNodes ${maxNodes}; lower it`);
  if (maxSurge + maxUnavailable === 0) problems.add(`${at} could never be upgraded with maxSurge and maxUnavailable both 0; raise one`);
  taints.forEach(({ key, value, effect }, index) => {
    problems.require(`${at}.taints[${index}].key`, key, labelKey);
    problems.require(`${at}.taints[${index}].value`, value, labelValue);
    problems.check(`${at}.taints[${index}].effect`, effect, oneOf(GkeTaintEffect));
  });
  return true;
}

/** What every node has, those of the short-lived default pool included. */
export function hardenedNodeConfig(site: Site) {
  return {
    serviceAccountRef: { name: `${site.name}-nodes` },
    // The account's roles are the limit. Narrower scopes would only break image pulls.
    oauthScopes: ['https://www.googleapis.com/auth/cloud-platform'],
    shieldedInstanceConfig: { enableSecureBoot: true, enableIntegrityMonitoring: true },
    workloadMetadataConfig: { mode: 'GKE_METADATA' },
    metadata: { 'disable-legacy-endpoints': 'true' },
  };
}

export function addPool(site: Site, location: string, given: GkeNodePool): void {
  const pool = withDefaults(given);
  // Sorted, since writing the same settings in another order must not replace the nodes.
  const labels = Object.entries(pool.nodeLabels ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
  const taints = pool.taints.sort((a, b) => (`${a.key} ${a.effect}` < `${b.key} ${b.effect}` ? -1 : 1));
  const immutable = {
    location,
    clusterRef: { name: site.name },
    maxPodsPerNode: pool.maxPodsPerNode,
    // Were this to follow minNodes, changing that would replace the pool.
    initialNodeCount: 1,
    nodeConfig: {
      ...hardenedNodeConfig(site),
      machineType: pool.machineType ?? 'e2-standard-4',
      diskSizeGb: pool.diskSize ? gibibytesOf(pool.diskSize) : 100,
      diskType: pool.diskType ?? undefined,
      spot: pool.spot ?? false,
      labels: labels.length > 0 ? Object.fromEntries(labels) : undefined,
      taint: taints.length > 0 ? taints : undefined,
    },
  };
  const resourceId = `${pool.name}-${digestOf(immutable)}`;
  const manifest = container.ContainerNodePool.manifest({
    spec: {
      ...immutable,
      autoscaling: { minNodeCount: pool.minNodes, maxNodeCount: pool.maxNodes },
      management: { autoRepair: true, autoUpgrade: true },
      upgradeSettings: { maxSurge: pool.maxSurge, maxUnavailable: pool.maxUnavailable },
    },
  });
  site.emit(`Pool-${pool.name}`, manifest, {
    name: `${site.name}-${resourceId}`,
    resourceId,
    within: `${location}/${site.resourceId}`,
    retain: pool.retain ?? false,
  });
}
