import { blockerAmong } from './blockers';
import { conditionOf, helmRelease, labelsOfStage, readyOf, requestReconcile } from './objects';
import { StageName } from '../../../src/manifest/stages';
import { Api, Manifest, ObjectRef } from '../api';

/** `root` is the Kustomization of the bootstrap, which applies those of the stages. */
export type Step = StageName | 'root';

export interface Stuck {
  readonly stage: Step;
  /** Flux's reason, such as `ReconciliationFailed`, or `Unhealthy` while a health check waits in vain. */
  readonly reason: string;
  readonly message: string;
}

/** Empty if the commit has converged. */
export interface Outcome {
  readonly stuck?: Stuck;
}

const FAILURES = ['ArtifactFailed', 'BuildFailed', 'ReconciliationFailed', 'PruneFailed', 'HealthCheckFailed'];

/** How often in a row a health check's blocker must be seen, as a controller may be about to remove it. */
const SIGHTINGS = 8;

export function hasApplied(stage: Manifest | undefined, revision: string): boolean {
  if (readyOf(stage)?.status !== 'True') return false;
  const { metadata, status } = stage!;
  return status.lastAppliedRevision === revision && status.observedGeneration === metadata.generation;
}

/** Tells, over a number of looks at one Kustomization, whether it is stuck on a revision. */
export class StageWatch {
  private retryToken?: string;
  private sightings = 0;

  constructor(
    private readonly api: Api,
    private readonly step: Step,
    private readonly revision: string,
  ) {}

  async look(stage: Manifest | undefined): Promise<Stuck | undefined> {
    const ready = readyOf(stage);
    if (!stage || !ready) return undefined;
    if (ready.status === 'False' && FAILURES.includes(ready.reason) && stage.status.lastAttemptedRevision === this.revision) {
      return (await this.hasFailedAgain(stage)) ? { stage: this.step, reason: ready.reason, message: ready.message } : undefined;
    }
    if (!conditionOf(stage, 'Reconciling')?.message.startsWith(`Running health checks for revision ${this.revision}`)) return undefined;

    const blocker = await blockerAmong(this.api, labelsOfStage(stage));
    this.sightings = blocker ? this.sightings + 1 : 0;
    if (this.sightings >= SIGHTINGS) return { stage: this.step, reason: 'Unhealthy', message: blocker! };
    // The release was still being uninstalled when this stage applied it. Flux would make it again after the stage's timeout.
    if (await this.hasLostRelease(stage)) await requestReconcile(this.api, stage);
    return undefined;
  }

  /** A failure counts only if it outlasts a retry, which this asks for in place of waiting for `retryInterval`. */
  private async hasFailedAgain(stage: Manifest): Promise<boolean> {
    this.retryToken ??= await requestReconcile(this.api, stage);
    return stage.status.lastHandledReconcileAt === this.retryToken;
  }

  private async hasLostRelease(stage: Manifest): Promise<boolean> {
    const found = await Promise.all(releasesIn(stage).map((release) => this.api.find(release)));
    return found.includes(undefined);
  }
}

function releasesIn({ status }: Manifest): ObjectRef[] {
  const entries: { id: string }[] = status.inventory?.entries ?? [];
  return entries
    .map(({ id }) => id.split('_'))
    .filter((parts) => parts.at(-1) === 'HelmRelease')
    .map(([namespace, name]) => helmRelease(namespace, name));
}
