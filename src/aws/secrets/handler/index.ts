import { createHash } from 'crypto';
import type { Context } from 'aws-lambda';
import { Clusters } from './cluster';
import { Registry } from './registry';
import { idPrefix, ResyncEvent, SyncSpec, targetOf } from './spec';
import { Sync } from './sync';
import { LabelEvent, triggerOf } from './trigger';
import { dnsLabel, dnsSubdomain } from '../../../common/names';
import { answer, ResourceEvent } from '../../core/handler/custom-resource';
import { Failure, reasonOf } from '../../core/handler/failure';
import { Retrier } from '../../core/handler/retry';

/** How many Secrets are synced at a time. */
const CONCURRENCY = 10;

/** The work of one invocation. */
class Invocation {
  private readonly retrier = new Retrier();
  private readonly clusters = new Clusters(this.retrier);
  private readonly registry: Registry;

  constructor(context: Context) {
    this.registry = new Registry(this.retrier, Date.now() + context.getRemainingTimeInMillis());
  }

  public async apply(event: ResourceEvent, id: string): Promise<void> {
    const spec = specOf(event);
    if (event.RequestType === 'Delete') return this.withdraw(id, spec);
    try {
      await this.withSync(id, (sync) => (event.RequestType === 'Update' ? sync.update(spec) : sync.create(spec)));
    } catch (error) {
      // CloudFormation never learns the id of a replacement that failed, so it sends no Delete for it.
      if (event.RequestType === 'Update' && id !== event.PhysicalResourceId) {
        await this.withdraw(id, spec).catch((second) => console.error(reasonOf(second)));
      }
      throw error;
    }
  }

  /** Syncs every resource that an event concerns. If any fails it throws, so that Lambda counts an error and tries again. */
  public async refresh(event: LabelEvent | ResyncEvent): Promise<void> {
    const trigger = triggerOf(event);
    const rows = await this.registry.list();
    const queue = rows.filter(({ state }) => trigger.concerns(state));

    const failures: string[] = [];
    const stored = rows.filter(({ state }) => state.spec).length;
    const expected = trigger.expectedRows(queue.length > 0);
    if (stored < expected) {
      failures.push(
        `${expected - stored} of ${expected} secrets: the table ${process.env.TABLE_NAME} has lost their rows; change resyncInterval on each secret and deploy, which writes them again`,
      );
    }

    await Promise.all(
      Array.from({ length: CONCURRENCY }, async () => {
        for (let row = queue.shift(); row; row = queue.shift()) {
          const { id, state } = row;
          await this.withSync(id, (sync) => sync.refresh(trigger)).catch((error) =>
            failures.push(`${state.spec ? targetOf(state.spec) : id}: ${reasonOf(error)}`),
          );
        }
      }),
    );
    if (failures.length > 0) throw new Failure(`could not sync ${failures.join('; ')}`);
  }

  /** When a rename is rolled back, the old resource gets no request, so it is synced here. One in another stack has no row. */
  private async withdraw(id: string, spec: SyncSpec): Promise<void> {
    const heir = await this.withSync(id, (sync) => sync.withdraw(spec));
    if (heir) await this.withSync(heir, (sync) => sync.inherit()).catch((error) => console.error(reasonOf(error)));
  }

  private withSync<T>(id: string, action: (sync: Sync) => Promise<T>): Promise<T> {
    return this.registry.withLease(id, (lease) => action(new Sync(lease, this.clusters, this.retrier)));
  }
}

function specOf(event: ResourceEvent): SyncSpec {
  const { ServiceToken: _token, ServiceTimeout: _timeout, ...spec } = event.ResourceProperties;
  return spec as SyncSpec;
}

/** A stored format. It is new exactly when the target is, and the same again when a rollback returns to the old target. */
function physicalId(event: ResourceEvent): string {
  const spec = specOf(event);
  // It was a token at synth, and is about to become part of a URL.
  const problem = dnsSubdomain(spec.Name) ?? dnsLabel(spec.Namespace);
  if (problem) throw new Failure(`part of ${targetOf(spec)} ${problem}`);
  const prefix = idPrefix(spec);
  if (event.RequestType === 'Update' && event.PhysicalResourceId.startsWith(prefix)) return event.PhysicalResourceId;
  return prefix + createHash('sha256').update(`${event.StackId} ${event.LogicalResourceId}`).digest('hex').slice(0, 16);
}

export async function handler(event: ResourceEvent | LabelEvent | ResyncEvent, context: Context): Promise<void> {
  const invocation = new Invocation(context);
  if ('RequestType' in event) return answer(event, context, { physicalId, apply: (request, id) => invocation.apply(request, id) });
  try {
    await invocation.refresh(event);
  } catch (error) {
    throw new Failure(reasonOf(error));
  }
}
