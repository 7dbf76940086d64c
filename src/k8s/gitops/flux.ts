import * as kustomize from '#imports/kustomize.toolkit.fluxcd.io';
import { ApiObject, Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { healthExpressionsFor } from './flux-health';
import { emitFluxRelease } from './flux-release';
import { featuresOf, OLDEST_FLUX } from './flux-version';
import { kustomizationFile, manifestFile } from './layout';
import { previewIfAsked, RenderTools } from './previewing';
import { REPLACED_BY_FLUX } from '../../manifest/replacement';
import { Resource } from '../../manifest/resource';
import { STAGES } from '../../manifest/stages';
import { contextOf } from '../core/context';
import { Driver, Release } from '../core/driver';
import { emitLazily } from '../core/emit';
import { goDuration } from '../core/formats';
import { stageOf } from '../core/settings';
import { Stage } from '../core/staging';

/** How long a stage may take besides the time that its releases are allowed. */
const STAGE_SECONDS = 300;

export interface FluxSettings {
  readonly path: string;
  readonly version: string;
  readonly name: string;
  readonly namespace: string;
  readonly sourceName: string;
  readonly tools?: RenderTools;
}

export const FLUX_DEFAULTS: FluxSettings = {
  path: '.',
  version: OLDEST_FLUX,
  name: 'keelson',
  namespace: 'flux-system',
  sourceName: 'flux-system',
};

export class FluxDriver implements Driver {
  public readonly tool: string = 'Flux';
  public readonly path: string;
  public readonly retentionAnnotations: Record<string, string> = { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' };
  public readonly replacementAnnotations: Driver['replacementAnnotations'] = REPLACED_BY_FLUX;
  public readonly limits: Driver['limits'] = {};

  constructor(private readonly settings: FluxSettings) {
    this.path = settings.path;
  }

  public install(scope: Construct, release: Release): void {
    contextOf(scope).fluxReleases.set(release, scope);
    const { namespace, sourceName, tools, version } = this.settings;
    const object = emitFluxRelease(scope, release, { namespace, name: sourceName }, featuresOf(version));
    previewIfAsked(object, release, tools);
  }

  public sequence(chart: Chart): ReadonlyMap<Stage, ApiObject> {
    const { name, namespace, path, sourceName } = this.settings;
    const stages = Object.values(Stage);
    return new Map(
      stages.map((stage, index) => {
        const head = { ...kustomize.Kustomization.GVK, metadata: { name: `${name}-${stage}`, namespace } };
        return [
          stage,
          emitLazily(chart, stage, head, () =>
            kustomize.Kustomization.manifest({
              spec: {
                sourceRef: { kind: kustomize.KustomizationSpecSourceRefKind.GIT_REPOSITORY, name: sourceName },
                path: `./${path}/${stage}`,
                dependsOn: index > 0 ? [{ name: `${name}-${stages[index - 1]}` }] : undefined,
                wait: true,
                healthCheckExprs: healthExpressionsFor(chart, stage),
                timeout: goDuration(STAGE_SECONDS + longestWait(chart, stage)),
                interval: '10m',
                // Left out, a stage that failed once would sit idle for a whole interval.
                retryInterval: '30s',
                prune: true,
                // Renaming or removing a stage's Kustomization must not empty the cluster.
                deletionPolicy: kustomize.KustomizationSpecDeletionPolicy.ORPHAN,
              },
            }),
          ),
        ];
      }),
    );
  }

  public rootFiles(sequence: readonly Resource[]): Record<string, string> {
    const files = Object.fromEntries(STAGES.map((stage, index) => [`${stage}.yaml`, manifestFile(sequence[index].manifest)]));
    return { ...files, 'kustomization.yaml': kustomizationFile(Object.keys(files)) };
  }
}

/** The time allowed for the slowest chain of releases that wait for each other within a stage. */
function longestWait(scope: Construct, stage: Stage): number {
  const releases = contextOf(scope).fluxReleases;
  const waits = new Map<Release, number>();
  const waitOf = (release: Release): number => {
    if (stageOf(ApiObject.of(releases.get(release)!)) !== stage) return 0;
    if (!waits.has(release)) waits.set(release, release.waitSeconds + Math.max(0, ...release.dependsOn.map(waitOf)));
    return waits.get(release)!;
  };
  return [...releases.keys()].reduce((longest, release) => Math.max(longest, waitOf(release)), 0);
}
