import { randomUUID } from 'crypto';
import { setTimeout as sleep } from 'timers/promises';
import { AttributeValue, DeleteItemCommand, DynamoDBClient, paginateScan, UpdateItemCommand } from '@aws-sdk/client-dynamodb';
import { SyncSpec } from './spec';
import { CLIENT_SETTINGS, Retrier, unless } from '../../core/handler/retry';

/** What is remembered of one resource between invocations. It is a stored format, and never holds a secret value. */
export interface SyncState {
  /** The last properties that were deployed with success. */
  spec?: SyncSpec;
  /** The `SecretId` of a deploy that has begun and not succeeded, so that the events of a new source wait for it. */
  deployingFrom?: string;
  /** When the resource laid claim to the Secret. The latest claim wins. */
  claimedAt?: number;
  /** Set before the first write. Until then, Delete has no need of the cluster. */
  touched?: boolean;
  /** The uid of the Secret, which is still ours if someone strips its annotations. */
  uid?: string;
  /** The `inputs` of the value that workloads have, or will have after `pendingRollout`. See `Desired`. */
  inputs?: string;
  createdAt?: number;
  /** The time of a change for which workloads have yet to be rolled. */
  pendingRollout?: string;
}

/** The sole right to act for one resource. */
export interface Lease {
  readonly id: string;
  readonly state: SyncState;
  /** Stores `state` as it is now. */
  save(): Promise<void>;
  /** Removes the resource from the table, after which no event can act for it. */
  forget(): Promise<void>;
}

const HELD_BY_OTHER = ['ConditionalCheckFailedException'];

/**
 * The table of the resources that exist. Events carry no settings and act only under a lease on a row, so a late one
 * can neither use old settings, overtake a newer read, nor revive what was deleted.
 */
export class Registry {
  private readonly client = new DynamoDBClient(CLIENT_SETTINGS);
  private readonly table = process.env.TABLE_NAME;

  /** @param deadline when Lambda ends this invocation, and with it any lease that was not given back */
  constructor(
    private readonly retrier: Retrier,
    private readonly deadline: number,
  ) {}

  public list(): Promise<{ id: string; state: SyncState }[]> {
    return this.retrier.aws('list the synced secrets', async () => {
      const rows = [];
      for await (const { Items = [] } of paginateScan({ client: this.client }, { TableName: this.table, ConsistentRead: true })) {
        rows.push(...Items.map((item) => ({ id: item.id.S!, state: stateOf(item) })));
      }
      return rows;
    });
  }

  /** Runs an action under a resource's lease. If the resource has no row, its state is empty and no row is left behind. */
  public async withLease<R>(id: string, action: (lease: Lease) => Promise<R>): Promise<R> {
    const holder = { ':holder': { S: randomUUID() } };
    const row = { TableName: this.table, Key: { id: { S: id } } };
    const held = { ...row, ConditionExpression: 'holder = :holder' };
    const send = <T>(call: () => Promise<T>) => this.retrier.aws('update the table of synced secrets', call);

    const acquire = () =>
      send(() =>
        unless(
          HELD_BY_OTHER,
          this.client.send(
            new UpdateItemCommand({
              ...row,
              UpdateExpression: 'SET holder = :holder, heldUntil = :until',
              // The last clause lets a retry succeed after an answer was lost.
              ConditionExpression: 'attribute_not_exists(holder) OR heldUntil < :now OR holder = :holder',
              ExpressionAttributeValues: { ...holder, ':until': { N: String(this.deadline) }, ':now': { N: String(Date.now()) } },
              ReturnValues: 'ALL_NEW',
            }),
          ),
        ),
      );
    let acquired = await acquire();
    while (!acquired) {
      await sleep(100 + Math.random() * 400);
      acquired = await acquire();
    }

    const state = stateOf(acquired.Attributes!);
    let stored = acquired.Attributes!.syncState !== undefined;
    const save = async () => {
      const values = { ...holder, ':state': { S: JSON.stringify(state) } };
      await send(() =>
        this.client.send(new UpdateItemCommand({ ...held, UpdateExpression: 'SET syncState = :state', ExpressionAttributeValues: values })),
      );
      stored = true;
    };
    const forget = async () => {
      await send(() => unless(HELD_BY_OTHER, this.client.send(new DeleteItemCommand({ ...held, ExpressionAttributeValues: holder }))));
      stored = false;
    };
    const giveBack = () =>
      send(() =>
        unless(
          HELD_BY_OTHER,
          this.client.send(new UpdateItemCommand({ ...held, UpdateExpression: 'REMOVE holder', ExpressionAttributeValues: holder })),
        ),
      );

    try {
      return await action({ id, state, save, forget });
    } finally {
      // A lease that cannot be given back runs out, so this failure must not hide the action's outcome.
      await (stored ? giveBack() : forget()).catch(() => console.error(`could not give back the lease on ${id}`));
    }
  }
}

function stateOf(item: Record<string, AttributeValue>): SyncState {
  return JSON.parse(item.syncState?.S ?? '{}');
}
