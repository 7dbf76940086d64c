// Holds every call that takes a struct to the check of its spelling. The list comes from the jsii assembly.
import * as cdk from 'aws-cdk-lib';
import * as cdk8s from 'cdk8s';
import { Construct } from 'constructs';
import { ENTRY_POINTS } from './entry-points.generated';
import { errorOf, scratch } from './helpers';
import * as keelson from '../src';
import { nearMatch } from '../src/common/near-match';
import * as slips from '../src/common/slips';
import { structNamed } from '../src/common/structs';

const CONTEXT = { architecture: 'arm64', deviceNames: [] };

/** Makes the call with no other arguments than a scope and an id, so most calls go on to throw. */
function attempt({ call, parameters, parameter }: (typeof ENTRY_POINTS)[number], value: object) {
  const [, submodule, name, separator, method] = /^(\w+)\.(\w+)(?:([.#])(\w+))?$/.exec(call)!;
  const type = (keelson as any)[submodule][name];
  const isAws = ['aws', 'appliance'].includes(submodule);
  const scope = isAws ? new cdk.Stack(new cdk.App({ outdir: scratch() })) : cdk8s.Testing.chart();
  const args = parameters.map((each) => ({ scope, id: 'subject', [parameter]: value })[each]);
  try {
    if (separator === '.') return type[method](...args);
    if (separator === '#') return Object.setPrototypeOf(new Construct(scope, 'subject'), type.prototype)[method](...args);
    return new type(...args).bind?.(CONTEXT);
  } catch (error) {
    return error;
  }
}

afterEach(() => jest.restoreAllMocks());

test.each(ENTRY_POINTS)('$call checks the spelling in $parameter', (entry) => {
  const searches = [jest.spyOn(slips, 'slipsInProps'), jest.spyOn(slips, 'slipsInOptions')];
  const props = [...structNamed(entry.struct).members.keys()];
  attempt(entry, Object.fromEntries(props.map((prop) => [prop.toUpperCase(), 'x'])));

  const calls = searches.flatMap(({ mock }) => mock.calls.map(([, struct], index) => ({ struct, found: mock.results[index].value })));
  const meant = calls.filter(({ struct }) => struct === entry.struct).map(({ found }) => found.map((slip: slips.Slip) => slip.meant));
  expect(meant).toContainEqual(props);
});

test("no prop of a ready-made guardrail looks like a misspelling of one of its base class's", () => {
  const base = [...structNamed('guardrails.GuardrailProps').members.keys()];
  const subclasses = ENTRY_POINTS.filter(({ call }) => {
    const [submodule, name] = call.split('.');
    return (keelson as any)[submodule][name]?.prototype instanceof keelson.guardrails.Guardrail;
  });
  const own = subclasses.flatMap(({ struct }) => [...structNamed(struct).members.keys()]).filter((prop) => !base.includes(prop));
  expect(own).toContain('registries');
  expect(own.filter((prop) => nearMatch(prop, base))).toEqual([]);
});

test('a struct that the table lacks is an error that names the task', () => {
  expect(errorOf(() => structNamed('k8s.NewProps'))).toBe('k8s.NewProps is not in the table of structs; run "npm run structs"');
});
