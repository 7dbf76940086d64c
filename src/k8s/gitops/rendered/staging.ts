import { IConstruct } from 'constructs';
import { ChartObject } from './chart-object';
import { Data } from '../../../common/objects';
import { CRD, groupOf, kindOf } from '../../../manifest/kinds';
import { defaultStage, StageName, STAGES } from '../../../manifest/stages';
import { appState } from '../../core/app-state';
import { ASSIGNED_STAGE, DEFAULT_STAGE, EARLIEST_STAGE } from '../../core/settings';

/** What the rendered charts of an app say about custom resources. */
interface CustomKinds {
  readonly defined: Set<string>;
  /** By API group, the objects that have the API server call a controller: webhook configurations, and CRDs that convert. */
  readonly webhooks: Map<string, ChartObject[]>;
}

function customKindsOf(scope: IConstruct): CustomKinds {
  return appState(scope, 'renderedKinds', () => ({ defined: new Set(), webhooks: new Map() }));
}

/** Gives an object the stage of its kind or of its release, and notes what it means for custom resources. */
export function stageByKind(object: ChartObject): void {
  const { spec, webhooks } = object.rendered;
  const kind = kindOf(object.rendered);
  const known = customKindsOf(object);
  let hookedGroups: string[] = [];

  if (kind === CRD) {
    // Assigned, so that it stays when its release is moved: other releases may need the kind sooner.
    ASSIGNED_STAGE.set(object, 'base');
    known.defined.add(`${spec?.names?.kind}.${spec?.group}`);
    if (spec?.conversion?.strategy === 'Webhook') hookedGroups = [spec.group];
  } else {
    DEFAULT_STAGE.set(object, defaultStage(kind) === 'base' ? 'base' : 'controllers');
    if (groupOf(kind) === 'admissionregistration.k8s.io') {
      hookedGroups = (webhooks ?? []).flatMap(({ rules }: Data) => rules ?? []).flatMap(({ apiGroups }: Data) => apiGroups ?? []);
    }
  }
  for (const group of new Set(hookedGroups)) known.webhooks.set(group, [...(known.webhooks.get(group) ?? []), object]);
}

/** Holds a custom resource back until its kind exists and its webhooks answer. Call it at synth, when all releases are known. */
export function holdBack(object: ChartObject): void {
  const kind = kindOf(object.rendered);
  const { defined, webhooks } = customKindsOf(object);
  const floors = [STAGES.indexOf((['config', 'policy'] as StageName[]).find((stage) => stage === defaultStage(kind)) ?? 'base')];
  if (defined.has(kind)) {
    const served = (webhooks.get(groupOf(kind)) ?? []).map((webhook) => ASSIGNED_STAGE.get(webhook.node.scope!) ?? 'controllers');
    floors.push(...['base' as const, ...served].map((stage) => STAGES.indexOf(stage) + 1));
  }
  EARLIEST_STAGE.set(object, STAGES[Math.min(Math.max(...floors), STAGES.length - 1)]);
}
