import { hasLabels, nameOf } from './objects';
import { Api, ApiError, Manifest, ObjectRef } from '../api';

/** Names such as `Deployment shop/cart`, sorted. */
export interface Losses {
  /** Gone, or held back only by a finalizer. */
  readonly deleted: string[];
  /** Deleted, and made again under the same name. */
  readonly replaced: string[];
}

/** Kinds that controllers derive from others, labels and all. */
const DERIVED = ['ComponentStatus', 'ControllerRevision', 'Endpoints', 'EndpointSlice', 'Event', 'Pod', 'ReplicaSet'];

/** The identities of some objects at one moment. */
export class UidSnapshot {
  /** Every object that has one of these sets of labels, and every claim in a namespace that has. */
  static async take(api: Api, labelSets: Record<string, string>[]): Promise<UidSnapshot> {
    const living = (await everything(api)).filter(({ metadata }) => !metadata.deletionTimestamp);
    const labelled = living.filter((object) => labelSets.some((labels) => hasLabels(object, labels)));
    const namespaces = labelled.filter(({ kind }) => kind === 'Namespace').map(({ metadata }) => metadata.name);
    const claims = living.filter(({ kind, metadata }) => kind === 'PersistentVolumeClaim' && namespaces.includes(metadata.namespace));
    return new UidSnapshot(api, [...new Set([...labelled, ...claims])]);
  }

  private constructor(
    private readonly api: Api,
    private readonly objects: ObjectRef[],
  ) {}

  get names(): string[] {
    return this.objects.map(nameOf).sort();
  }

  /** What has become of them since. */
  async losses(): Promise<Losses> {
    const deleted: string[] = [];
    const replaced: string[] = [];
    for (const before of this.objects) {
      const now = await this.api.find(before);
      if (!now || now.metadata.deletionTimestamp) deleted.push(nameOf(before));
      else if (now.metadata.uid !== before.metadata.uid) replaced.push(nameOf(before));
    }
    return { deleted: deleted.sort(), replaced: replaced.sort() };
  }
}

async function everything(api: Api): Promise<Manifest[]> {
  const { groups } = await api.request('GET', '/apis');
  const apiVersions: string[] = ['v1', ...groups.map(({ preferredVersion }: Manifest) => preferredVersion.groupVersion)];
  const objects: Manifest[] = [];
  for (const apiVersion of apiVersions) {
    for (const { kind, verbs } of await api.resources(apiVersion).catch(noneIfGone)) {
      if (verbs.includes('list') && !DERIVED.includes(kind)) objects.push(...(await api.list(apiVersion, kind).catch(noneIfGone)));
    }
  }
  return objects;
}

/** Another app may be deleting its CRD. */
function noneIfGone(error: unknown): [] {
  if (error instanceof ApiError && error.status === 404) return [];
  throw error;
}
