// A health check only says that it is running, until its timeout. These functions find what it waits for in vain.
import { whyPodWaits } from './kubelet';
import { conditionOf, HELM_API, labelsOfRelease, nameOf, readyOf, SOURCE_API } from './objects';
import { whyClaimWaits } from './provisioner';
import { Api, ApiError, Manifest, ref } from '../api';

const WORKLOADS = [
  ['apps/v1', 'Deployment'],
  ['apps/v1', 'StatefulSet'],
  ['apps/v1', 'DaemonSet'],
  ['batch/v1', 'Job'],
];

const RELEASE_FAILURES = ['InstallFailed', 'UpgradeFailed', 'UninstallFailed', 'RollbackSucceeded', 'RollbackFailed', 'ValuesError'];

/** The first object with these labels that will not become healthy as things stand, and why. */
export async function blockerAmong(api: Api, labels: Record<string, string>): Promise<string | undefined> {
  const judges = [
    { apiVersion: HELM_API, kind: 'HelmRelease', judge: whyReleaseWaits },
    { apiVersion: SOURCE_API, kind: 'OCIRepository', judge: async (_: Api, source: Manifest) => failureOf(source) },
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', judge: whyUnbound },
    ...WORKLOADS.map(([apiVersion, kind]) => ({ apiVersion, kind, judge: whyWorkloadWaits })),
  ];
  for (const { apiVersion, kind, judge } of judges) {
    for (const object of await api.list(apiVersion, kind, { labels })) {
      const why = await judge(api, object);
      if (why) return `${nameOf(object)}: ${why}`;
    }
  }
  return undefined;
}

/** The message of a Flux object whose present spec has failed. */
function failureOf(object: Manifest | undefined): string | undefined {
  const ready = readyOf(object);
  const hasFailed = ready?.status === 'False' && ready.observedGeneration === object!.metadata.generation;
  return hasFailed ? ready.message : undefined;
}

async function whyReleaseWaits(api: Api, release: Manifest): Promise<string | undefined> {
  const ready = readyOf(release);
  if (!ready || ready.observedGeneration !== release.metadata.generation || ready.status === 'True') return undefined;
  if (ready.status === 'Unknown') return blockerAmong(api, labelsOfRelease(release));
  if (RELEASE_FAILURES.includes(ready.reason) || conditionOf(release, 'Stalled')) return ready.message;
  if (ready.reason === 'DependencyNotReady') return whyDependencyIsAbsent(api, release);
  if (ready.reason !== 'SourceNotReady' || !release.status.helmChart) return undefined;

  const [namespace, name] = release.status.helmChart.split('/');
  const chart = await api.find(ref(SOURCE_API, 'HelmChart', name, namespace));
  return conditionOf(chart, 'Stalled') && failureOf(chart);
}

async function whyDependencyIsAbsent(api: Api, { metadata, spec }: Manifest): Promise<string | undefined> {
  for (const { name, namespace = metadata.namespace } of spec.dependsOn ?? []) {
    const dependency = ref(HELM_API, 'HelmRelease', name, namespace);
    if (!(await api.find(dependency))) return `${nameOf(dependency)} does not exist`;
  }
  return undefined;
}

async function whyUnbound(api: Api, claim: Manifest): Promise<string | undefined> {
  return claim.status.phase === 'Pending' ? whyClaimWaits(api, claim) : undefined;
}

async function whyWorkloadWaits(api: Api, workload: Manifest): Promise<string | undefined> {
  if (isRolledOut(workload)) return undefined;
  return (await whyPodIsRefused(api, workload)) ?? whyPodWaits(api, workload.metadata.namespace!, workload.spec.template.spec);
}

function isRolledOut({ kind, metadata, spec, status }: Manifest): boolean {
  if (kind === 'Job') return status.succeeded > 0;
  if (status.observedGeneration !== metadata.generation) return false;
  const counts =
    kind === 'DaemonSet'
      ? [status.desiredNumberScheduled, status.updatedNumberScheduled, status.numberReady]
      : [spec.replicas, status.replicas, status.updatedReplicas, status.readyReplicas];
  return counts.every((count = 0) => count === counts[0]);
}

async function whyPodIsRefused(api: Api, { kind, metadata: { namespace }, spec: { template } }: Manifest): Promise<string | undefined> {
  // A StatefulSet's template lacks the volumes of its claims.
  const spec = kind === 'StatefulSet' ? withoutMounts(template.spec) : template.spec;
  try {
    await api.create(
      { apiVersion: 'v1', kind: 'Pod', metadata: { ...template.metadata, name: 'lab-probe', namespace }, spec },
      { dryRun: true },
    );
    return undefined;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // That account is on its way.
    return error.message.includes('serviceaccount "default" not found') ? undefined : error.message.replace(/^.*?: /, '');
  }
}

function withoutMounts(spec: Manifest['spec']): object {
  const strip = (containers: object[] = []) => containers.map((container) => ({ ...container, volumeMounts: [] }));
  return { ...spec, containers: strip(spec.containers), initContainers: strip(spec.initContainers) };
}
