import { CRD } from '../../../manifest/kinds';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { isLater, StageName, STAGES } from '../../../manifest/stages';
import { applierOf } from '../../../model/applier';
import { ARGO_CD_KINDS, Definer, definersOf } from '../../../model/definers';
import { injectsSidecars } from '../../../model/mesh/data-plane';
import { DeclaredRelease, declaredReleases } from '../../../model/releases';
import { areOfOneApp, comesAfter, stepOf } from '../../../model/stage-order';
import { Rule, Violation } from '../../rule';

/** Flux applies nothing of a stage while one of its kinds is unknown. The other tools apply the rest, and try again. */
function isInTime(snapshot: Snapshot, definer: Resource, resource: Resource): boolean {
  // Another app's stages go on meanwhile, and the object is tried again.
  if (!areOfOneApp(definer, resource)) return !comesAfter(snapshot, definer, resource);
  const needsOwnStage = definer.kind === CRD || applierOf(snapshot, resource).tool === 'flux';
  return needsOwnStage ? isLater(resource.stage, definer.stage) : !comesAfter(snapshot, definer, resource);
}

function stageAfter(stage: StageName | undefined): StageName | undefined {
  return STAGES[STAGES.indexOf(stage!) + 1];
}

function remedyForObject(definer: Resource): string {
  const next = stageAfter(definer.stage);
  const name = definer.kind === CRD ? 'CRD' : definer.manifest.kind;
  return `move ${next ? `it to ${next} or later, or ` : ''}the ${name} earlier, with Staging.assign`;
}

/** A release is moved only to an earlier stage, since a move to a later one uninstalls it. */
function remedyForRelease(snapshot: Snapshot, resource: Resource, { resource: release, namespace }: DeclaredRelease): string {
  const steps: string[] = [];
  const isReleaseLate = isLater(release.stage, 'controllers');
  if (isReleaseLate) {
    const isMeshed = injectsSidecars(snapshot.namespace(namespace)?.labels ?? {});
    steps.push(`give the release the stage controllers${isMeshed ? ', in a namespace that is not in the mesh' : ''}`);
  }
  const stage = isReleaseLate ? 'controllers' : release.stage;
  if (!isLater(resource.stage, stage)) steps.push(`move it to ${stageAfter(stage)} or later with Staging.assign`);
  return steps.join(', and ');
}

function violationOf(snapshot: Snapshot, resource: Resource, { resource: definer, doubt }: Definer): Violation {
  const release = declaredReleases(snapshot).find((one) => one.resource === definer);
  const bringsIt = definer.kind === CRD ? '' : ', which brings its kind';
  return {
    resource,
    problem: `is in the stage ${stepOf(snapshot, resource)}, no later than ${cite(definer)} in ${stepOf(snapshot, definer)}${bringsIt}`,
    remedy: release ? remedyForRelease(snapshot, resource, release) : remedyForObject(definer),
    doubt,
  };
}

/** The kinds of the tool itself were there before the repository. */
function isOfTool(snapshot: Snapshot, resource: Resource): boolean {
  return ARGO_CD_KINDS.has(resource.kind) && applierOf(snapshot, resource).tool === 'argo-cd';
}

export const stagedBeforeCrd: Rule = {
  id: 'staged-before-crd',
  severity: 'error',
  summary:
    "A custom resource is in a later stage than the CRD, release or ConstraintTemplate that defines its kind. It is a warning if Keelson guesses the release from its chart's name.",
  consequence: 'an empty cluster may not know its kind when it is applied',
  *check(snapshot) {
    for (const kind of snapshot.kinds) {
      const definers = definersOf(snapshot, kind);
      if (definers.length === 0) continue;
      for (const resource of snapshot.ofKind(kind).filter((one) => one.stage && !isOfTool(snapshot, one))) {
        const isKnownInTime = definers.some((definer) => isInTime(snapshot, definer.resource, resource));
        if (!isKnownInTime) yield violationOf(snapshot, resource, definers[0]);
      }
    }
  },
};
