import { ChartObject } from './chart-object';
import { holdsSecretData } from './contents';
import { plaintextSecret } from '../../../checks/rules/hygiene/plaintext-secret';
import { daemonSetOnFargate } from '../../../checks/rules/workloads/fargate';
import { cite, describe, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isLater } from '../../../manifest/stages';
import { needsOf, providerOf } from '../../../model/references';
import { workloadOf } from '../../../model/workloads';
import { Warning } from '../../core/warnings';
import { excludesFargate } from '../../helm/fargate';

export const RENDERS_SECRET = 'chart-renders-secret';
export const WORKLOADS = new Set(['Deployment.apps', 'DaemonSet.apps', 'StatefulSet.apps']);

/** Checks the charts' objects in their final form, so that a patch can mend a finding. */
export function* checkChartObjects(snapshot: Snapshot): Iterable<Warning> {
  for (const resource of snapshot.resources) {
    const object = ChartObject.behind(resource);
    if (!object) continue;
    const error = (id: Warning['id'], problem: string, replaces?: string): Warning => ({
      scope: object,
      id,
      message: `${describe(resource)} ${problem}`,
      isError: true,
      replaces,
    });

    if (holdsSecretData(resource.manifest)) {
      yield error(
        RENDERS_SECRET,
        `has data, which would be committed to Git in the clear; ${secretRemedy(object)}, or acknowledge this if the data is no secret`,
        plaintextSecret.id,
      );
    }
    if (resource.kind === 'DaemonSet.apps' && object.release.excludeFargate && !excludesFargate(resource.manifest.spec?.template?.spec)) {
      yield error(
        'daemonset-on-fargate',
        'lacks the Fargate exclusion, so its pods would stay pending there; set affinityPaths to where the chart reads its affinity, or patch it',
        daemonSetOnFargate.id,
      );
    }
    for (const need of providersFor(resource, snapshot)) {
      if (!need || !isLater(need.stage, resource.stage)) continue;
      const remedy = ChartObject.behind(need)
        ? `give the release whose webhook holds that ${need.manifest.kind} back an earlier stage, such as Stage.BASE`
        : 'move what it needs earlier';
      yield error(
        'staged-too-early',
        `is in the stage ${resource.stage} but needs ${cite(need)} from ${need.stage}, so each stage would wait for the other for ever; ` +
          `${remedy}, or move this release to ${need.stage} or later`,
      );
    }
  }
}

function secretRemedy({ release }: ChartObject): string {
  return release.chart === 'aws-load-balancer-controller'
    ? 'set the value enableCertManager, so that cert-manager makes the certificate in the cluster'
    : 'have the chart use a Secret that is made in the cluster, with a value such as existingSecret';
}

/** The objects of the app without which a workload's pods cannot start. */
function providersFor(resource: Resource, snapshot: Snapshot): Set<Resource | undefined> {
  const workload = WORKLOADS.has(resource.kind) ? workloadOf(resource) : undefined;
  return new Set((workload ? needsOf(workload) : []).map((reference) => providerOf(snapshot, reference)));
}
