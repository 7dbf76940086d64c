import { Annotations, Validations } from 'aws-cdk-lib';
import * as appliance from '../../../src/appliance';
import { newSite } from '../../appliance/fixture';
import { errorOf } from '../../helpers';

const ID = 'keelson:misspelt-prop';
const MISSPELT: any = { maxcapacity: 3 };
const watchdog = (more: object) => new appliance.WatchdogModule({ checks: [{ name: 'up', script: 'true' }], ...more });

test('a misspelt prop stops synth', () => {
  const { app, group } = newSite();
  group(MISSPELT);
  expect(errorOf(() => app.synth())).toContain(
    `[Stack/Box] maxcapacity is not a prop, and maxCapacity is unset; rename it to maxCapacity [ack: ${ID}]`,
  );
});

test.each<[string, (site: ReturnType<typeof newSite>) => unknown]>([
  ['on the construct', ({ group }) => Annotations.of(group(MISSPELT)).acknowledgeWarning(ID)],
  ['on the stack, beforehand', ({ stack, group }) => [Annotations.of(stack).acknowledgeWarning(ID), group(MISSPELT)]],
  ['through Validations', ({ group }) => Validations.of(group(MISSPELT)).acknowledge({ id: ID, reason: 'a subclass reads it' })],
])('it can be acknowledged %s', (_, build) => {
  const site = newSite();
  build(site);
  expect(site.only('AWS::AutoScaling::AutoScalingGroup').MaxSize).toBe('1');
});

test('an unknown member warns, except in a struct of the CDK, whose newer versions may have it', () => {
  const { group, warnings } = newSite();
  group({ team: 'shop', launchHook: { colour: 'red' }, vpcSubnets: { colour: 'red' } } as any);
  expect(warnings().filter((text) => text.includes('unknown-prop'))).toEqual([expect.stringMatching(/^launchHook\.colour is not a prop/)]);
});

test('a misspelling in a struct of the CDK stops synth', () => {
  const { app, group } = newSite();
  group({ vpcSubnets: { onePerAZ: true } } as any);
  expect(errorOf(() => app.synth())).toContain('vpcSubnets.onePerAZ is not a prop');
});

test('the appliance answers for a module, even one that another wraps', () => {
  const { app, group } = newSite();
  group({ modules: [{ bind: (context) => watchdog({ failureTreshold: 2 }).bind({ ...context }) }] });
  expect(errorOf(() => app.synth())).toContain('[Stack/Box] WatchdogModule: failureTreshold is not a prop');
});

test('a module that is bound by hand throws at once', () => {
  const bind = () => watchdog({ failureTreshold: 2 }).bind({ deviceNames: [] } as any);
  expect(errorOf(bind)).toContain('[WatchdogModule] failureTreshold is not a prop');
});

test("the error for a module's missing prop says that it is misspelt", () => {
  const modules = [watchdog({ checks: [{ name: 'up', scrpit: 'true' }] })];
  expect(errorOf(() => newSite().group({ modules }))).toMatch(/script is required[^]*checks\[0\]\.scrpit is not a prop/);
});

test('a plan refuses any unknown member at once', () => {
  const plan: any = { files: [{ path: '/etc/a', content: '', permissions: '0600', Owner: 'app' }] };
  expect(errorOf(() => newSite().group({ plan }))).toMatch(
    /permissions is unknown; use path, content, mode, owner\n.*misspelling of owner/,
  );
});
