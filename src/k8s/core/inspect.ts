import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { stampChecksums } from './checksums';
import { AppFinding, contextOf } from './context';
import { emptyIncludes } from './empty-includes';
import { judge } from './judge';
import { withPreviews } from './previews';
import { entryOf, NOT_NEEDED, RenderedObject, Rendering } from './render';
import { distinctFailures } from './render-failures';
import { markReplacedJobs } from './replaced-jobs';
import { settingOf, stageOf } from './settings';
import { findingAt } from './warnings';
import { Data } from '../../common/objects';
import { admit, Entry } from '../../manifest/admit';
import { kindOf } from '../../manifest/kinds';
import { Resource } from '../../manifest/resource';

export interface Inspection {
  /** The objects that the built-in rules answer for: all those of a `GitOpsApp`, and Keelson's own in a plain `App`. */
  readonly resources: readonly RenderedObject[];
  /** What the charts that are rendered for the checks alone add to them. */
  readonly previewed: readonly Resource[];
  /** Of every status. */
  readonly findings: readonly AppFinding[];
}

/** In a plain App's `validation`, cdk8s goes on to validate the root and to render the user's objects itself. */
type Purpose = 'everything' | 'validation';

/** Validates an app, renders its objects and runs the checks on the result. It prints and writes nothing. */
export function inspect(root: IConstruct, purpose: Purpose = 'everything'): Inspection {
  const context = contextOf(root);
  context.isInspecting = true;
  try {
    return inspectAfresh(root, purpose);
  } finally {
    context.isInspecting = false;
    // The app may change from here on, unless cdk8s is about to render it.
    if (purpose === 'everything') context.rendering = undefined;
  }
}

function inspectAfresh(root: IConstruct, purpose: Purpose): Inspection {
  const { cluster, ownObjects, rules, stampers } = contextOf(root);
  const rendering = Rendering.begin(root);
  const invalid = rendering.constructs.filter((scope) => purpose === 'everything' || scope !== root).flatMap(validate);

  // An app's own rules are about all of its objects, even where the built-in ones are not.
  const own = new Set(ownObjects);
  const isAnsweredFor = (object: ApiObject): boolean => cluster !== undefined || own.has(object);
  const needsAll = purpose === 'everything' || rules.length > 0;
  const wanted = rendering.objects.filter((object) => needsAll || isAnsweredFor(object));
  const uncovered = [...stampChecksums(root, rendering), ...markReplacedJobs(root, rendering)];
  for (const stamp of stampers) stamp(root);
  const { manifests, unrenderable } = render(rendering, withoutThoseOf(invalid, wanted));

  const everything = toResources(manifests, cluster !== undefined);
  const resources = everything.filter(({ object }) => isAnsweredFor(object));
  const failures = distinctFailures(invalid, unrenderable);
  const hasFailed = failures.length > 0;
  const isPartial = cluster === undefined || hasFailed;
  const previewed = withPreviews(root, resources).slice(resources.length);
  const noticed = cluster ? [...uncovered, ...emptyIncludes(rendering)] : uncovered;
  return { resources, previewed, findings: [...failures, ...judge(root, { resources, everything, isPartial, hasFailed }, noticed)] };
}

function validate(scope: IConstruct): AppFinding[] {
  try {
    return [...new Set(scope.node.validate())].map((message) => findingAt(scope, 'invalid-construct', message));
  } catch (error) {
    return [findingAt(scope, 'invalid-construct', (error as Error).message)];
  }
}

/** The objects of an invalid construct would only repeat its problem in other words. */
function withoutThoseOf(invalid: readonly AppFinding[], objects: ApiObject[]): ApiObject[] {
  if (invalid.length === 0) return objects;
  const scopes = new Set(invalid.map(({ scope }) => scope));
  return objects.filter((object) => !object.node.scopes.slice(1).some((scope) => scopes.has(scope)));
}

function render(rendering: Rendering, objects: readonly ApiObject[]): { manifests: Map<ApiObject, Data>; unrenderable: AppFinding[] } {
  const manifests = new Map<ApiObject, Data>();
  const unrenderable: AppFinding[] = [];
  for (const object of objects) {
    try {
      const manifest = rendering.manifestOf(object);
      if (manifest.kind !== NOT_NEEDED || object.kind === NOT_NEEDED) manifests.set(object, manifest);
    } catch (error) {
      unrenderable.push(findingAt(object, 'unrenderable-object', (error as Error).message));
    }
  }
  return { manifests, unrenderable };
}

function toResources(manifests: ReadonlyMap<ApiObject, Data>, hasStages: boolean): RenderedObject[] {
  const objects = [...manifests.keys()];
  const entries = [...manifests].map(([object, manifest]): Entry => {
    const isStaged = hasStages && !settingOf(object, 'isUnstaged');
    return { stage: isStaged ? stageOf(object, kindOf(manifest)) : undefined, ...entryOf(object, manifest) };
  });
  return admit(entries).map((resource, index) => ({ object: objects[index], ...resource }));
}
