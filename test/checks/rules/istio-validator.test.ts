import { runRules } from '../../../src/checks/rule';
import { RULES } from '../../../src/checks/rules';
import { DIGEST, loadVerdicts, MUTANTS, SEEDS, VERDICT } from '../../recordings/istio-validator';
import { snapshotOf } from '../../snapshot';

/** The rules that claim that an object would be refused. */
const REFUSING = ['istio-refuses', 'invalid-regex', 'wrong-type', 'unknown-field', 'missing-field', 'invalid-value'];

function reportedAmong(manifests: readonly object[]): Set<string> {
  const rules = RULES.filter(({ id }) => REFUSING.includes(id));
  return new Set(runRules(rules, snapshotOf([...manifests])).map(({ resource }) => resource.name));
}

const { digest, verdicts } = loadVerdicts();
const reported = reportedAmong(MUTANTS.map(({ manifest }) => manifest));
const outcomes = MUTANTS.map(({ change, manifest }, index) => ({
  change,
  verdict: verdicts[index],
  isReported: reported.has(manifest.metadata.name),
}));

test('the recording is of these mutants', () => {
  expect(digest).toBe(DIGEST);
});

test('nothing that Istio accepts is refused', () => {
  expect([...reportedAmong(SEEDS)]).toEqual([]);
  expect(outcomes.filter(({ verdict, isReported }) => verdict === VERDICT.accepted && isReported)).toEqual([]);
});

test.each(['crd', 'validator'] as const)('at least 98%% of what the %s refuses is reported', (judge) => {
  const refused = outcomes.filter(({ verdict }) => verdict === VERDICT[judge]);
  expect(refused.length).toBeGreaterThan(300);
  expect(refused.filter(({ isReported }) => isReported).length / refused.length).toBeGreaterThanOrEqual(0.98);
});

test('no rule throws on such objects, or writes a message with a hole in it', () => {
  const findings = runRules(RULES, snapshotOf(MUTANTS.slice(0, 600).map(({ manifest }) => manifest)));
  expect(findings.map(({ message }) => message).filter((message) => message.includes('undefined'))).toEqual([]);
});
