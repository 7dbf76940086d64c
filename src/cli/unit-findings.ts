// The findings of all units, with each told once.
import { MayBeBaselined } from './baseline';
import { isOpen } from '../checks/finding';
import { findingOf, RuleFinding, runRules } from '../checks/rule';
import { RULES } from '../checks/rules';
import { plaintextSecret } from '../checks/rules/hygiene/plaintext-secret';
import { duplicateObject } from '../checks/rules/objects/duplicate-object';
import { WRONG_TYPE } from '../manifest/acknowledgements';
import { FileOrigin, originText } from '../manifest/origin';
import { Snapshot } from '../manifest/snapshot';
import { Doubt } from '../model/verdict';
import { Survey, Unit } from '../sources/units/unit';

/** All that the command line reads comes from files. */
export interface FileFinding extends MayBeBaselined {
  readonly origin: FileOrigin;
  /** The names of the units that have it. A patch or a template that holds a secret is in none. */
  readonly units: readonly string[];
}

const UNPATCHED = { because: 'a kustomization that was not built may change it' };
const UNFILLED = { because: 'it has a variable that is yet to be filled in; check it after that' };

/** What a variable breaks in a field that can hold no such text. */
const OF_FORM = [WRONG_TYPE, 'invalid-value'];

/** No patch mends what these find. */
const HOLD_AS_WRITTEN = [plaintextSecret, duplicateObject];

/** @param settle applies acknowledgements, in which units may differ */
export function findingsIn({ units, partialSecrets }: Survey, settle: (finding: RuleFinding) => RuleFinding): FileFinding[] {
  const inFragments = runRules([plaintextSecret], new Snapshot(partialSecrets));
  const merged = new Map<string, RuleFinding & { units: string[]; inEachUnit: RuleFinding[] }>();
  for (const unit of units) {
    const seen = new Map<string, number>();
    for (const finding of findingsOf(unit, inFragments).map(settle)) {
      // One line may give a unit several objects, as a template with a loop does.
      const key = keyOf(finding);
      const count = (seen.get(key) ?? 0) + 1;
      seen.set(key, count);
      const first = merged.get(`${count} ${key}`) ?? { ...finding, units: [], inEachUnit: [] };
      first.units.push(unit.name);
      first.inEachUnit.push(finding);
      merged.set(`${count} ${key}`, first);
    }
  }
  return [...merged.values(), ...inFragments.map((finding) => ({ ...settle(finding), units: [] }))] as FileFinding[];
}

function findingsOf(unit: Unit, inFragments: readonly RuleFinding[]): RuleFinding[] {
  return runRules(RULES, unit.snapshot)
    .filter((finding) => finding.rule !== plaintextSecret || !isJudgedAtSource(finding, unit, inFragments))
    .map((finding) => {
      const doubt = isOpen(finding) ? doubtAbout(finding, unit) : undefined;
      return doubt ? findingOf(finding.rule, { ...finding, doubt }) : finding;
    });
}

function doubtAbout({ resource, rule }: RuleFinding, { unpatched, unfilled }: Unit): Doubt | undefined {
  if (unpatched.has(resource) && !HOLD_AS_WRITTEN.includes(rule)) return UNPATCHED;
  return unfilled.has(resource) && OF_FORM.includes(rule.id) ? UNFILLED : undefined;
}

/** A chart may make a password up, which is then in no repository. What a template, a patch or a generator writes out is found there. */
function isJudgedAtSource({ resource, problem }: RuleFinding, unit: Unit, inFragments: readonly RuleFinding[]): boolean {
  if (unit.fromCharts.has(resource)) return true;
  return inFragments.some(
    (other) =>
      other.problem === problem && resource.name.includes(other.resource.name) && unit.files.has((other.origin as FileOrigin).file),
  );
}

/** The same for one object of a base, in whichever namespace an overlay puts it. */
function keyOf({ id, status, origin, problem, resource: { namespace, name, kind } }: RuleFinding): string {
  const general = problem.replaceAll(`${namespace}/`, '/').replaceAll(`/${name}`, '/');
  return JSON.stringify([id, status, originText(origin), kind, general]);
}
