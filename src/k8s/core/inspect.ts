import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { appState } from './app-state';
import { entryOf, Rendering } from './render';
import {
  ASSIGNED_STAGE,
  DEFAULT_STAGE,
  EARLIEST_STAGE,
  HAS_FARGATE,
  INERT_KINDS,
  KUBERNETES_VERSION,
  UNSTAGED,
  WHOLE_APP,
} from './settings';
import { acknowledgedReason, appRulesOf, finalChecksOf, Warning, warningsOf } from './warnings';
import { messageOf, Rule, RuleFinding, runRules } from '../../checks/rule';
import { wrongType } from '../../checks/rules/objects/wrong-type';
import { Data } from '../../common/objects';
import { annotatedReason, declarationOf, hasOpenMisfit, WRONG_TYPE } from '../../manifest/acknowledgements';
import { admit, Entry } from '../../manifest/admit';
import { kindOf } from '../../manifest/kinds';
import { Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { defaultStage, isLater, StageName } from '../../manifest/stages';

/** A manifest in its final form, with the object that made it. */
export interface RenderedObject extends Resource {
  readonly object: ApiObject;
}

/** A finding that nobody acknowledged. */
export interface OpenFinding {
  readonly scope: IConstruct;
  readonly id: string;
  readonly isError: boolean;
  readonly message: string;
  /** The message with the construct path and the id. */
  readonly line: string;
}

/** A rule's finding that a construct acknowledged. */
export interface SilencedFinding {
  readonly resource: RenderedObject;
  readonly id: string;
  readonly reason: string;
}

export interface Inspection {
  readonly resources: readonly RenderedObject[];
  /** What constructs found wrong with themselves, and objects that cannot be rendered. */
  readonly problems: readonly string[];
  readonly findings: readonly OpenFinding[];
  readonly silenced: readonly SilencedFinding[];
  /** How many links the rules could not judge. */
  readonly unknowns: number;
}

/** Validates an app, renders its objects (or only the given ones) and runs the checks on the result. */
export function inspect(root: IConstruct, only?: readonly ApiObject[]): Inspection {
  const rendering = Rendering.begin(root);
  const problems = new Set<string>();
  const invalid = new Set<IConstruct>();
  const attempt = (scope: IConstruct, action: () => string[]) => {
    for (const problem of messagesOf(action)) {
      problems.add(`[${scope.node.path}] ${problem}`);
      invalid.add(scope);
    }
  };

  // In an ordinary app, the root's validation is what called this function.
  for (const scope of rendering.constructs.slice(WHOLE_APP.get(root) ? 0 : 1)) attempt(scope, () => scope.node.validate());

  // An app's own rules are about all of its objects, even where the built-in ones are not.
  const appRules = appRulesOf(root);
  const rendered: [ApiObject, Data][] = [];
  for (const object of only && appRules.length === 0 ? only : rendering.objects) {
    // The objects of an invalid construct would only repeat its problem in other words.
    if (invalid.size > 0 && object.node.scopes.slice(1).some((scope) => invalid.has(scope))) continue;
    attempt(object, () => {
      rendered.push([object, rendering.manifestOf(object)]);
      return [];
    });
  }

  const everything = toResources(rendered, WHOLE_APP.get(root) ?? false);
  const chosen = new Set(only);
  const resources = only ? everything.filter(({ object }) => chosen.has(object)) : everything;
  const facts = { kubernetesVersion: KUBERNETES_VERSION.get(root), fargate: HAS_FARGATE.get(root), inertKinds: INERT_KINDS.get(root) };

  // An object with a field of the wrong type would only repeat that problem in other words.
  const isMisshapen = (resource: RenderedObject) =>
    hasOpenMisfit(resource) && acknowledgedReason(resource.object, WRONG_TYPE) === undefined;
  const misshapen = resources.filter(isMisshapen);
  const sound = resources.filter((resource) => !isMisshapen(resource));
  // With objects missing, the links to them would look broken.
  const snapshot = new Snapshot(sound, { ...facts, isPartial: only !== undefined || problems.size > 0 || misshapen.length > 0 });
  const all = [
    ...runRules([wrongType], new Snapshot(misshapen)),
    ...runRules(builtInRules(), snapshot),
    ...runRules(appRules, only ? new Snapshot(everything, { ...facts, isPartial: true }) : snapshot),
  ];
  return { resources, problems: [...problems], ...judge(root, snapshot, all) };
}

/** Loaded on first use: the rules are a third of the files that an import of this submodule would otherwise read. */
function builtInRules(): readonly Rule[] {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return (require('../../checks/rules') as typeof import('../../checks/rules')).RULES;
}

function messagesOf(action: () => string[]): string[] {
  try {
    return action();
  } catch (error) {
    return [(error as Error).message];
  }
}

function toResources(rendered: readonly [ApiObject, Data][], staged: boolean): RenderedObject[] {
  const entries = rendered.map(([object, manifest]): Entry => {
    const stage = staged && !UNSTAGED.get(object) ? stageOf(object, kindOf(manifest)) : undefined;
    return { ...entryOf(object, manifest), stage };
  });
  return admit(entries).map((resource, index) => ({ ...resource, object: rendered[index][0] }));
}

function stageOf(object: ApiObject, kind: string): StageName {
  const given = ASSIGNED_STAGE.get(object) ?? DEFAULT_STAGE.get(object) ?? defaultStage(kind);
  const earliest = EARLIEST_STAGE.get(object);
  return isLater(earliest, given) ? earliest! : given;
}

function judge(root: IConstruct, snapshot: Snapshot, all: readonly RuleFinding[]): Pick<Inspection, 'findings' | 'silenced' | 'unknowns'> {
  const fromConstructs = [...warningsOf(root), ...[...finalChecksOf(root)].flatMap((check) => [...check(snapshot)])];
  const replacements = new Map(
    fromConstructs.filter(({ replaces }) => replaces).map(({ scope, replaces, id }) => [`${replaces} ${scope.node.path}`, id]),
  );
  const judged = all.filter(({ status }) => status !== 'unknown');

  const fromRules: (Omit<Warning, 'id'> & { id: string })[] = [];
  const silenced: SilencedFinding[] = [];
  const annotated = new Set<string>();
  for (const finding of judged) {
    const { id, fatal } = finding.rule;
    const resource = declarationOf(finding.resource) as RenderedObject;
    const [scope, key] = [resource.object, `${id} ${resource.object.node.path}`];
    const reason = fatal ? undefined : acknowledgedReason(scope, replacements.get(key) ?? id);
    if (!fatal && annotatedReason(resource, id)) annotated.add(key);
    else if (reason !== undefined) silenced.push({ resource, id, reason });
    else if (!replacements.has(key)) fromRules.push({ scope, id, message: messageOf(finding), isError: finding.status === 'error' });
  }

  const open = fromConstructs.filter(
    ({ scope, id, replaces }) => acknowledgedReason(scope, id) === undefined && !annotated.has(`${replaces} ${scope.node.path}`),
  );
  const findings = [...open, ...fromRules].map(({ scope, id, message, isError = false }) => ({
    scope,
    id,
    message,
    isError,
    line: `[${scope.node.path || 'app'}] ${message} (${id})`,
  }));
  return { findings, silenced, unknowns: all.length - judged.length };
}

/** Prints each warning once in the life of an app, however often it is synthesized. */
export function printWarnings(root: IConstruct, findings: readonly OpenFinding[]): void {
  const printed = appState(root, 'printedWarnings', () => new Set<string>());
  for (const { line, isError } of findings) {
    if (isError || printed.has(line)) continue;
    printed.add(line);
    process.stderr.write(`warning: ${line}\n`);
  }
}
