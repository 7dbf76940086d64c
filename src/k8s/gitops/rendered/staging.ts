import { ChartObject } from './chart-object';
import { append, Data } from '../../../common/objects';
import { CRD, groupOf, kindOf } from '../../../manifest/kinds';
import { defaultStage, StageName, STAGES } from '../../../manifest/stages';
import { contextOf } from '../../core/context';
import { configure, settingOf } from '../../core/settings';

/** Gives an object the stage of its kind or of its release, and notes what it means for custom resources. */
export function stageByKind(object: ChartObject): void {
  const { spec, webhooks } = object.rendered;
  const kind = kindOf(object.rendered);
  const { renderedKinds, renderedWebhooks } = contextOf(object);
  let hookedGroups: string[] = [];

  if (kind === CRD) {
    // Assigned, so that it stays when its release is moved: other releases may need the kind sooner.
    configure(object, { assignedStage: 'base' });
    renderedKinds.add(`${spec?.names?.kind}.${spec?.group}`);
    if (spec?.conversion?.strategy === 'Webhook') hookedGroups = [spec.group];
  } else {
    configure(object, { defaultStage: defaultStage(kind) === 'base' ? 'base' : 'controllers' });
    if (groupOf(kind) === 'admissionregistration.k8s.io') {
      hookedGroups = (webhooks ?? []).flatMap(({ rules }: Data) => rules ?? []).flatMap(({ apiGroups }: Data) => apiGroups ?? []);
    }
  }
  for (const group of new Set(hookedGroups)) append(renderedWebhooks, group, object);
  configure(object, { earliestStage: () => earliestStageOf(object) });
}

/** Holds a custom resource back until its kind exists and its webhooks answer. Call it at synth, when all releases are known. */
function earliestStageOf(object: ChartObject): StageName {
  const kind = kindOf(object.rendered);
  const { renderedKinds, renderedWebhooks } = contextOf(object);
  const floors = [STAGES.indexOf((['config', 'policy'] as StageName[]).find((stage) => stage === defaultStage(kind)) ?? 'base')];
  if (renderedKinds.has(kind)) {
    const served = (renderedWebhooks.get(groupOf(kind)) ?? []).map(
      (webhook) => settingOf(webhook.node.scope!, 'assignedStage') ?? 'controllers',
    );
    floors.push(...['base' as const, ...served].map((stage) => STAGES.indexOf(stage) + 1));
  }
  return STAGES[Math.min(Math.max(...floors), STAGES.length - 1)];
}
