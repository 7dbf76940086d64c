// Puts a checksum of its ConfigMaps on each workload that is to be restarted when one of them changes.
import { createHash } from 'crypto';
import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { AppFinding, contextOf } from './context';
import { Rendering } from './render';
import { renderable, stampEachRender } from './stamping';
import { findingAt } from './warnings';
import { Data, groupBy } from '../../common/objects';
import { kindOf } from '../../manifest/kinds';
import { describe, qualifiedName, Resource } from '../../manifest/resource';
import { CHECKSUM, configMapsReadBy, ROLLING_KINDS } from '../../model/config-maps';
import { needsOf } from '../../model/references';
import { BUILT_IN_NAMES } from '../../model/supplies';
import { Workload, workloadOf } from '../../model/workloads';

/** Changes the rendered manifests, and returns what it could not cover. */
export function stampChecksums(root: IConstruct, rendering: Rendering): AppFinding[] {
  const { restartScopes, checksums } = contextOf(root);
  if (restartScopes.size === 0) return [];
  const { objects } = rendering;
  const configMaps = objects.filter((object) => kindOf(object) === 'ConfigMap').flatMap((object) => renderable(rendering, object) ?? []);
  const byName = groupBy(configMaps, qualifiedName);
  const idle = new Set(restartScopes);
  const findings: AppFinding[] = [];

  for (const object of objects.filter((one) => ROLLING_KINDS.has(kindOf(one)))) {
    const scopes = object.node.scopes.filter((scope) => restartScopes.has(scope));
    if (scopes.length === 0) continue;
    for (const scope of scopes) idle.delete(scope);
    const resource = renderable(rendering, object);
    const workload = resource && workloadOf(resource);
    if (!workload) continue;

    const read = configMapsReadBy(workload).flatMap((name) => byName.get(`${workload.namespace}/${name}`) ?? []);
    if (!checksums.has(object)) stampEachRender(object, (manifest) => stamp(manifest, checksums.get(object)));
    checksums.set(object, checksumOf(read));
    stamp(resource.manifest, checksums.get(object));
    findings.push(...uncovered(object, workload, read));
  }

  const nothingToRestart =
    'Restarting.onConfigMapChange finds no Deployment, StatefulSet, DaemonSet or Rollout here, and cannot reach into a release that ' +
    'Flux or Argo CD installs; give it the construct that holds the workloads, or remove it';
  return [...findings, ...Array.from(idle, (scope) => findingAt(scope, 'restart-not-covered', nothingToRestart))];
}

function checksumOf(configMaps: readonly Resource[]): string | undefined {
  if (configMaps.length === 0) return undefined;
  const sorted = (data: Data | undefined): unknown[] =>
    Object.keys(data ?? {})
      .sort()
      .map((key) => [key, String(data![key])]);
  const contents = configMaps.map(({ name, manifest }) => [name, sorted(manifest.data), sorted(manifest.binaryData)]);
  return createHash('sha256').update(JSON.stringify(contents)).digest('hex');
}

function stamp(manifest: Data, checksum: string | undefined): void {
  const template = manifest.spec?.template;
  if (!checksum || !template) return;
  template.metadata = { ...template.metadata, annotations: { ...template.metadata?.annotations, [CHECKSUM]: checksum } };
}

function uncovered(object: ApiObject, workload: Workload, covered: readonly Resource[]): AppFinding[] {
  const known = [...covered.map(({ name }) => name), ...BUILT_IN_NAMES.get('ConfigMap')!];
  const unseen = needsOf(workload).filter(({ kind, name }) => kind === 'ConfigMap' && !known.includes(name));
  return [...new Set(unseen.map(({ name }) => name))].map((name) => {
    const message = `${describe(workload.resource)} reads the ConfigMap ${name}, which this app does not write, so a change to it restarts nothing; add it to the app, or acknowledge this`;
    return findingAt(object, 'restart-not-covered', message);
  });
}
