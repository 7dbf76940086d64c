// Runs the checks on an app's rendered objects, and applies its acknowledgements to what they find.
import { IConstruct } from 'constructs';
import { AppFinding, contextOf } from './context';
import { Narrowing, weighPreviews } from './preview-findings';
import { previewOf, withPreviews } from './previews';
import { RenderedObject } from './render';
import { acknowledgedReason, findingAt } from './warnings';
import { Acknowledgement, acknowledged, isOpen } from '../../checks/finding';
import { acknowledgementOf, RuleFinding, runRules } from '../../checks/rule';
import { acknowledgementKey, declarationOf, hasOpenMisfit, WRONG_TYPE } from '../../manifest/acknowledgements';
import { Snapshot } from '../../manifest/snapshot';

interface Rendered {
  /** For the built-in rules. */
  readonly resources: readonly RenderedObject[];
  /** For the app's own rules. */
  readonly everything: readonly RenderedObject[];
  /** Whether objects of the cluster are missing from `resources`. */
  readonly isPartial: boolean;
  /** Whether a construct is invalid or an object cannot be rendered, so that synth will stop whatever is found. */
  readonly hasFailed: boolean;
}

/** @param noticed what rendering showed */
export function judge(root: IConstruct, rendered: Rendered, noticed: readonly AppFinding[]): AppFinding[] {
  const { resources, everything, isPartial, hasFailed } = rendered;
  const { cluster, rules, findings, finalChecks, previewers, teams } = contextOf(root);

  // An object with a field of the wrong type would only repeat that problem in other words.
  const misshapen = resources.filter(isMisshapen);
  const sound = resources.filter((resource) => !isMisshapen(resource));
  // With objects missing, the links to them would look broken.
  const facts = { ...cluster?.facts, grants: [...teams.values()], isPartial: isPartial || misshapen.length > 0 };

  const snapshot = new Snapshot(withPreviews(root, sound), facts);
  const forOwnRules = cluster ? snapshot : new Snapshot(withPreviews(root, everything), { isPartial: true });
  const runAllRules = (narrowed: Narrowing): RuleFinding[] => [
    ...runRules(loadRules().RULES, narrowed(snapshot)),
    ...runRules(rules, narrowed(forOwnRules)),
  ];
  const previews = sound.flatMap(({ object }) => (previewers.has(object) ? previewOf(object)! : []));

  const fromRules = [
    ...runRules(loadRules().FIELD_RULES, new Snapshot(misshapen, cluster?.facts)),
    ...weighPreviews(previews, runAllRules),
  ];
  const fromConstructs = [
    ...findings,
    ...noticed,
    ...previews.flatMap((preview) => preview.findings),
    ...[...finalChecks].flatMap((check) => findingsOf(() => check(snapshot), hasFailed)),
    ...uselessAcknowledgements(root, resources),
  ];
  return settle(root, snapshot, fromConstructs, fromRules);
}

// Loaded on first use: the rules are a third of the files that an import of this submodule would otherwise read.
/* eslint-disable @typescript-eslint/no-require-imports */
const loadRules = (): typeof import('../../checks/rules') => require('../../checks/rules');
const loadCatalogue = (): typeof import('../../checks/catalogue') => require('../../checks/catalogue');
/* eslint-enable @typescript-eslint/no-require-imports */

/** A check that looks at an object which cannot be rendered throws that object's error, which is already reported. */
function findingsOf(check: () => Iterable<AppFinding>, hasFailed: boolean): AppFinding[] {
  try {
    return [...check()];
  } catch (error) {
    if (hasFailed) return [];
    throw error;
  }
}

function isMisshapen(resource: RenderedObject): boolean {
  return hasOpenMisfit(resource) && acknowledgedReason(resource.object, WRONG_TYPE) === undefined;
}

function uselessAcknowledgements(root: IConstruct, resources: readonly RenderedObject[]): AppFinding[] {
  const { acknowledgements, rules } = contextOf(root);
  const { acknowledgementProblem } = loadCatalogue();
  const idsByScope: [IConstruct, string[]][] = [
    ...[...acknowledgements].map(([scope, reasons]): [IConstruct, string[]] => [scope, [...reasons.keys()]]),
    ...resources.map((resource): [IConstruct, string[]] => [resource.object, annotatedIds(resource)]),
  ];
  return idsByScope.flatMap(([scope, ids]) => {
    const problems = ids.flatMap((id) => acknowledgementProblem(id, rules) ?? []);
    return problems.map((problem) => findingAt(scope, 'useless-acknowledgement', problem));
  });
}

function annotatedIds({ annotations }: RenderedObject): string[] {
  const prefix = acknowledgementKey('');
  const keys = Object.keys(annotations).filter((key) => key.startsWith(prefix));
  return keys.map((key) => key.slice(prefix.length));
}

/** Applies the acknowledgements. Where a construct's finding replaces a rule's, it alone is shown, and accepting either accepts both. */
function settle(
  root: IConstruct,
  snapshot: Snapshot,
  fromConstructs: readonly AppFinding[],
  fromRules: readonly RuleFinding[],
): AppFinding[] {
  const keyOf = (scope: IConstruct, ruleId: string | undefined): string => `${ruleId} ${scope.node.path}`;
  const replacing = fromConstructs.filter(({ replaces }) => replaces);
  const replacementIds = new Map(replacing.map(({ scope, replaces, id }) => [keyOf(scope, replaces), id]));

  const ofRules: AppFinding[] = [];
  const acceptedByRule = new Map<string, Acknowledgement>();
  for (const found of fromRules) {
    const resource = declarationOf(found.resource) as RenderedObject;
    const scope = resource.isSupplied ? root : resource.object;
    const key = keyOf(scope, found.id);
    const reason = acknowledgedReason(scope, replacementIds.get(key) ?? found.id) ?? excuseFor(root, found, snapshot);
    const finding = acknowledged({ scope, ...found, resource, origin: resource.origin }, acknowledgementOf(found, reason));
    if (finding.acknowledgement) acceptedByRule.set(key, finding.acknowledgement);
    if (!isOpen(finding) || !replacementIds.has(key)) ofRules.push(finding);
  }

  const ofConstructs = fromConstructs.map((finding) => {
    const { scope, id, replaces } = finding;
    const reason = acknowledgedReason(scope, id);
    return acknowledged(finding, reason === undefined ? acceptedByRule.get(keyOf(scope, replaces)) : { reason, annotated: false });
  });
  return [...ofConstructs, ...ofRules];
}

function excuseFor(root: IConstruct, finding: RuleFinding, snapshot: Snapshot): string | undefined {
  return Array.from(contextOf(root).excuses, (excuse) => excuse(finding, snapshot)).find(Boolean);
}
