import { createHash } from 'crypto';
import { KEYS, MADE_FROM, OWNERS, SOURCE } from './annotations';
import { Claim, stampOf } from './claims';
import { ApiRequest, Cluster } from './cluster';
import { contains, leftoverKeys, MANAGER, prunedByApply } from './contents';
import { Desired } from './desired';
import { SyncSpec, targetOf } from './spec';
import { Data } from '../../../common/objects';
import { ROLLABLE } from '../../../common/secret-sync';
import { Failure } from '../../core/handler/failure';

const MERGE_PATCH = 'application/merge-patch+json';

/** The Kubernetes Secret, and the workloads that are rolled when it changes. */
export class Target {
  private readonly path: string;

  constructor(
    private readonly cluster: Cluster,
    private readonly spec: SyncSpec,
  ) {
    this.path = `/api/v1/namespaces/${spec.Namespace}/secrets/${spec.Name}`;
  }

  public read(): Promise<Data | undefined> {
    return this.request('read', { method: 'GET', path: this.path });
  }

  /** @param isShared whether another resource claims the Secret. Only that one reads `MADE_FROM`, so it alone is worth a write. */
  public hasMetadata(secret: Data, desired: Desired, claims: readonly Claim[], isShared: boolean): boolean {
    const { labels, annotations } = this.metadata(desired, claims);
    if (!isShared) delete annotations[MADE_FROM];
    return contains(secret.metadata.labels, labels) && contains(secret.metadata.annotations, annotations);
  }

  /** Writes by server-side apply, which RBAC can limit by name even when it creates. It fails if `seen` is out of date. */
  public async write(seen: Data | undefined, desired: Desired, claims: readonly Claim[]): Promise<Data> {
    const { Name: name, Namespace: namespace, Type: type } = this.spec;
    const current = seen && (await this.removeStuckKeys(seen, desired, claims));
    const metadata = { name, namespace, resourceVersion: current?.metadata.resourceVersion, ...this.metadata(desired, claims) };
    const written = await this.request('write', {
      method: 'PATCH',
      path: `${this.path}?fieldManager=${MANAGER}&force=true`,
      contentType: 'application/apply-patch+yaml',
      body: { apiVersion: 'v1', kind: 'Secret', metadata, type, data: desired.data },
    });
    if (!written) {
      throw new Failure(
        `the namespace ${namespace} does not exist in ${this.spec.ClusterName}; let GitOps create it, then deploy this stack`,
      );
    }
    return written;
  }

  public async restamp(seen: Data, claims: readonly Claim[]): Promise<void> {
    await this.patch('change the owners of', seen, { [OWNERS]: stampOf(claims) });
  }

  public async delete({ metadata: { uid, resourceVersion } }: Data): Promise<void> {
    await this.request('delete', { method: 'DELETE', path: this.path, body: { preconditions: { uid, resourceVersion } } });
  }

  /**
   * Marks the workloads' pod templates with the time of a change, so that marking twice rolls once. A workload that does
   * not exist yet will start with the new value, and is passed over.
   *
   * @param changedAt leave it out to only find out whether this is allowed
   */
  public async roll(changedAt?: string): Promise<void> {
    const annotation = `keelson/secret-${createHash('sha256').update(this.spec.Name).digest('hex').slice(0, 12)}`;
    for (const { Kind, Name } of this.spec.Rollouts ?? []) {
      const found = await this.cluster.request({
        doing: `roll the ${Kind} ${this.spec.Namespace}/${Name}`,
        ifForbidden: 'list the workload in a SecretSyncRole in the GitOps app, and let that be applied first',
        method: 'PATCH',
        path: `/apis/apps/v1/namespaces/${this.spec.Namespace}/${ROLLABLE[Kind]}/${Name}?fieldManager=${MANAGER}${changedAt ? '' : '&dryRun=All'}`,
        contentType: MERGE_PATCH,
        body: changedAt
          ? { spec: { template: { metadata: { annotations: { [annotation]: `${this.spec.Name} changed at ${changedAt}` } } } } }
          : {},
      });
      if (!found) console.warn(`there is no ${Kind} ${this.spec.Namespace}/${Name} to roll`);
    }
  }

  /**
   * An apply leaves a key that another field manager holds, as whoever restored a backup does. The new data goes in the
   * same patch, so that no pod starts with half of it.
   */
  private async removeStuckKeys(seen: Data, desired: Desired, claims: readonly Claim[]): Promise<Data | undefined> {
    const leftovers = leftoverKeys(seen, desired);
    if (prunedByApply(seen, leftovers)) return seen;
    const removals = Object.fromEntries(leftovers.map((key) => [key, null]));
    return this.patch('write', seen, ownAnnotations(desired, claims), { ...removals, ...desired.data });
  }

  private patch(verb: string, seen: Data, annotations: Data, data?: Data): Promise<Data | undefined> {
    const body = { metadata: { resourceVersion: seen.metadata.resourceVersion, annotations }, data };
    return this.request(verb, { method: 'PATCH', path: `${this.path}?fieldManager=${MANAGER}`, contentType: MERGE_PATCH, body });
  }

  private metadata(desired: Desired, claims: readonly Claim[]): { labels: Data; annotations: Data } {
    return {
      labels: { 'app.kubernetes.io/managed-by': 'keelson', ...this.spec.Labels },
      annotations: { ...this.spec.Annotations, ...ownAnnotations(desired, claims) },
    };
  }

  private request(verb: string, request: Omit<ApiRequest, 'doing' | 'ifForbidden'>): Promise<Data | undefined> {
    const ifForbidden = 'if clusterAccess is not the default, the namespace must exist and have a SecretSyncRole that lists this Secret';
    return this.cluster.request({ ...request, doing: `${verb} the Secret ${targetOf(this.spec)}`, ifForbidden });
  }
}

function ownAnnotations({ sourceArn, data, shapeId, versionId }: Desired, claims: readonly Claim[]): Data {
  return {
    [SOURCE]: sourceArn,
    [OWNERS]: stampOf(claims),
    [KEYS]: Object.keys(data).sort().join(','),
    [MADE_FROM]: `${shapeId}/${versionId}`,
  };
}
