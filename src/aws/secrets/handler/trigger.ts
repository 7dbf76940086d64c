import type { EventBridgeEvent } from 'aws-lambda';
import { SyncState } from './registry';
import { Expectation } from './source';
import { ResyncEvent } from './spec';
import { withoutSuffix } from '../secret-arn';

export type LabelEvent = EventBridgeEvent<'Secret Label Updated', { name: string; versionId: string }>;

/** What an event asks of the resources in the table. */
export interface Trigger {
  /** The version that the event announced. The schedule announces none. */
  readonly announced?: Expectation['announced'];
  concerns(state: SyncState): boolean;
  /** How many resources the table must hold. A deploy that adds one must not look like a lost row. */
  expectedRows(concernsAny: boolean): number;
}

export function triggerOf(event: LabelEvent | ResyncEvent): Trigger {
  // A deploy sets this before it creates or deletes any resource.
  const declared = Number(process.env.SECRET_COUNT ?? 0);
  if ('resyncMinutes' in event) {
    return {
      concerns: ({ spec }) => spec?.ResyncMinutes === event.resyncMinutes,
      // The event's count rises only after the new resources exist, but a late event may still count deleted ones.
      expectedRows: () => Math.min(declared, event.secretCount ?? 0),
    };
  }

  const ids: unknown[] = [event.detail.name, ...event.resources, ...event.resources.map(withoutSuffix)];
  return {
    announced: { versionId: event.detail.versionId, at: Date.parse(event.time) },
    // A deploy that is under way may have read the very value that this event outdates.
    concerns: ({ spec, deployingFrom }) => ids.includes(spec?.SecretId) || ids.includes(deployingFrom),
    expectedRows: (concernsAny) => (concernsAny ? 0 : declared),
  };
}
