import { setTimeout as sleep } from 'timers/promises';
import { isDeepStrictEqual } from 'util';
import { OWNERS, SOURCE } from './annotations';
import { ADOPTED, areRivals, Claim, claimsOn, withClaim } from './claims';
import { Clusters, Conflict } from './cluster';
import { hasData, isKeptCurrent } from './contents';
import { Desired, desiredState } from './desired';
import { Lease } from './registry';
import { Expectation } from './source';
import { idPrefix, SyncSpec, targetOf } from './spec';
import { Target } from './target';
import { Trigger } from './trigger';
import { Data } from '../../../common/objects';
import { Failure, reasonOf } from '../../core/handler/failure';
import { Retrier } from '../../core/handler/retry';

const MAX_CONFLICTS = 5;
/** Stands for the `inputs` of a value that another resource wrote. */
const FOREIGN_INPUTS = 'foreign';

type Cause = 'create' | 'update' | 'background';

/** A Secret that a later claim keeps this resource from writing, and what this resource would have written. */
interface TakenOver {
  readonly secret: Data;
  readonly desired: Desired;
}

/** Brings one Secret into line with its source, or withdraws from it. It runs under the resource's lease. */
export class Sync {
  constructor(
    private readonly lease: Lease,
    private readonly clusters: Clusters,
    private readonly retrier: Retrier,
  ) {}

  public create(spec: SyncSpec): Promise<void> {
    return this.deploy(spec, 'create');
  }

  /**
   * An Update that asks for the last properties that worked is the rollback of one that failed. The cause is often still
   * there, and a second failure would lock the stack, so that is left to the background sync and its metric.
   */
  public async update(spec: SyncSpec): Promise<void> {
    const isRollback = isDeepStrictEqual(spec, this.lease.state.spec);
    try {
      await this.deploy(spec, 'update');
    } catch (error) {
      if (!isRollback) throw error;
      console.error(`${targetOf(spec)} is rolled back, but not in sync: ${reasonOf(error)}`);
    }
  }

  /** For events. While one waited for the lease, the resource may have been deleted or given another source. */
  public async refresh(trigger: Trigger): Promise<void> {
    const { spec } = this.lease.state;
    if (!spec || !trigger.concerns({ spec })) return;
    const target = await this.open(spec);
    const takenOver = await this.reconcile(spec, target, 'background', trigger.announced);
    // The resource that took over gets the same announcement, so only the schedule checks on it.
    if (!takenOver || trigger.announced || !neglectOf(takenOver)) return;

    // It may be about to write a value that has only just changed.
    await sleep((this.retrier.seconds * 1000) / 10);
    const again = await this.reconcile(spec, target, 'background');
    const neglect = again && neglectOf(again);
    if (neglect) throw new Failure(neglect);
  }

  /** For when a later claim was withdrawn. */
  public async inherit(): Promise<void> {
    const { spec } = this.lease.state;
    if (spec) await this.reconcile(spec, await this.open(spec), 'background');
  }

  /**
   * For Delete. It does not need the source, and stops the syncing first, so that a second Delete always succeeds.
   *
   * @returns the id of the resource to which the Secret falls back, if this one had taken it over
   */
  public async withdraw(spec: SyncSpec): Promise<string | undefined> {
    const { id, state } = this.lease;
    await this.lease.forget();
    // Without a row, this is a second Delete or the row was lost. The claim may be there, but nothing may fail.
    const mayHaveLostRow = Object.keys(state).length === 0 && id.startsWith(idPrefix(spec));
    if (!state.touched && !mayHaveLostRow) return undefined;
    try {
      const cluster = await this.clusters.open(spec.ClusterName, spec.RoleArn);
      return cluster && (await despiteConflicts(() => this.dropClaim(new Target(cluster, spec))));
    } catch (error) {
      const left = `the Secret ${targetOf(spec)} is no longer synced but may still be in the cluster; delete it by hand`;
      if (state.touched) throw new Failure(`${left}, then delete this resource again (${reasonOf(error)})`);
      console.error(`${left} (${reasonOf(error)})`);
      return undefined;
    }
  }

  /** The new properties count for later events only once they have worked. */
  private async deploy(spec: SyncSpec, cause: Cause): Promise<void> {
    this.lease.state.deployingFrom = spec.SecretId;
    await this.lease.save();
    const target = await this.open(spec);
    await target.roll();
    await this.reconcile(spec, target, cause);
  }

  private async dropClaim(target: Target): Promise<string | undefined> {
    const { id, state } = this.lease;
    const secret = await target.read();
    const claims = claimsOn(secret);
    const others = claims.filter((claim) => claim.id !== id);
    if (!secret || others.length === claims.length) return undefined;
    if (others.length === 0) {
      await target.delete(secret);
      return undefined;
    }

    await target.restamp(secret, others);
    // The resource that remains finds the Secret in order, and so would never finish this rollout.
    if (state.pendingRollout) await target.roll(state.pendingRollout).catch((error) => console.error(reasonOf(error)));
    if (claims.at(-1)!.id !== id) return undefined;
    return others.filter((claim) => areRivals(claim.id, id)).at(-1)?.id;
  }

  private async open(spec: SyncSpec): Promise<Target> {
    const cluster = await this.clusters.open(spec.ClusterName, spec.RoleArn);
    if (!cluster) throw new Failure(`there is no EKS cluster ${spec.ClusterName} in this account and region; check clusterName`);
    return new Target(cluster, spec);
  }

  private async reconcile(
    spec: SyncSpec,
    target: Target,
    cause: Cause,
    announced?: Expectation['announced'],
  ): Promise<TakenOver | undefined> {
    const { id, state } = this.lease;
    const desired = await desiredState(spec, { announced, lastCreatedAt: state.createdAt }, this.retrier);
    const takenOver = await despiteConflicts(async () => {
      const secret = await target.read();
      const claims = this.claimsAfter(secret, spec, desired, cause);
      if (secret && claims.at(-1)!.id !== id) {
        await this.standBy(target, { secret, desired }, claims);
        console.log(`${targetOf(spec)} is left to the resource that took it over`);
        return { secret, desired };
      }
      await this.write(spec, target, secret, desired, claims, cause);
      return undefined;
    });

    if (state.pendingRollout) await target.roll(state.pendingRollout);
    Object.assign(state, { spec, createdAt: desired.createdAt, pendingRollout: undefined, deployingFrom: undefined });
    await this.lease.save();
    return takenOver;
  }

  /** A Secret that was made again has lost this resource's claim. Without it, the Secret would go with the later resource. */
  private async standBy(target: Target, { secret, desired }: TakenOver, claims: readonly Claim[]): Promise<void> {
    const { id, state } = this.lease;
    state.uid = secret.metadata.uid;
    state.inputs = hasData(secret, desired) ? desired.inputs : FOREIGN_INPUTS;
    state.touched = true;
    if (claimsOn(secret).some((claim) => claim.id === id)) return;
    await this.lease.save();
    await target.restamp(secret, claims);
  }

  private async write(
    spec: SyncSpec,
    target: Target,
    secret: Data | undefined,
    desired: Desired,
    claims: readonly Claim[],
    cause: Cause,
  ): Promise<void> {
    const { id, state } = this.lease;
    if (secret && secret.type !== spec.Type) {
      throw new Failure(
        `the Secret ${targetOf(spec)} has the type ${secret.type}, which Kubernetes cannot change to ${spec.Type}; use another secretName`,
      );
    }

    const mustRoll = spec.Rollouts !== undefined && this.podsMayBeStale(secret, desired);
    if (mustRoll) state.pendingRollout = new Date().toISOString();
    state.inputs = desired.inputs;
    const isShared = claims.some((claim) => areRivals(claim.id, id));
    const isInOrder = secret && hasData(secret, desired) && target.hasMetadata(secret, desired, claims, isShared);
    // A deploy always applies, which prunes the labels that it dropped.
    if (isInOrder && !mustRoll && cause === 'background') {
      state.uid = secret.metadata.uid;
      return;
    }

    state.touched = true;
    await this.lease.save();
    state.uid = (await target.write(secret, desired, claims)).metadata.uid;
    console.log(`wrote ${targetOf(spec)}`);
  }

  private podsMayBeStale(secret: Data | undefined, desired: Desired): boolean {
    const { uid, inputs } = this.lease.state;
    // Any pod may have started with what the Secret holds, be it the last value, a restored backup or an edit.
    if (secret && !hasData(secret, desired)) return true;
    // Pods outlive a Secret that was deleted or replaced, and have the value of the last sync, if there was one.
    const isReplaced = !secret || secret.metadata.uid !== uid;
    return isReplaced && inputs !== undefined && inputs !== desired.inputs;
  }

  /** The Secret's claims with this resource's among them. It fails if the Secret is not this resource's to claim. */
  private claimsAfter(secret: Data | undefined, spec: SyncSpec, desired: Desired, cause: Cause): Claim[] {
    const { id, state } = this.lease;
    const claims = claimsOn(secret);
    const stamped = claims.find((claim) => claim.id === id);
    // An Update that writes a lost row again keeps the resource's place in the order.
    if (cause === 'update') state.claimedAt ??= stamped?.at;
    state.claimedAt ??= Math.max(Date.now(), ...claims.map(({ at }) => at + 1));
    const mine: Claim = { id, at: state.claimedAt };

    const isKnown = !secret || stamped || secret.metadata.uid === state.uid;
    // Once both are deployed, the order of two claims decides, whichever of them made the Secret again.
    const isContested = state.spec && claims.some((claim) => areRivals(claim.id, id));
    const source = secret?.metadata.annotations?.[SOURCE];
    const hasSameSource = claims.length > 0 && source === desired.sourceArn;
    if (isKnown || isContested || hasSameSource) return withClaim(claims, mine);
    if (spec.AdoptExisting) return withClaim(claims.length > 0 ? claims : [ADOPTED], mine);
    const owner = claims.length > 0 ? `is synced from ${source}` : 'was not made by Keelson';
    throw new Failure(
      `the Secret ${targetOf(spec)} already exists and ${owner}; choose another secretName, or set adoptExisting to overwrite it`,
    );
  }
}

/** A claim can outlive its resource, in a restored backup or after a Delete that the cluster refused. Then nobody writes. */
function neglectOf({ secret, desired }: TakenOver): string | undefined {
  const source = secret.metadata.annotations[SOURCE];
  const owner = claimsOn(secret).at(-1)!.id;
  const ifGone = `if that resource is gone, remove it from the annotation ${OWNERS}`;
  if (source !== desired.sourceArn) return `${owner} took it over, with the source ${source}; delete this resource or, ${ifGone}`;
  if (!isKeptCurrent(secret, desired)) return `${owner} took it over, and has not kept it current; see its log or, ${ifGone}`;
  return undefined;
}

async function despiteConflicts<T>(action: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await action();
    } catch (error) {
      if (!(error instanceof Conflict) || attempt === MAX_CONFLICTS) throw error;
    }
  }
}
