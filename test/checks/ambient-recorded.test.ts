// Holds the rules of ambient mode to what real ztunnels and waypoints did. test/live/mesh.test.ts makes the recording.
import { runRules } from '../../src/checks/rule';
import { AMBIENT_RULES } from '../../src/checks/rules/ambient';
import { gatewayListener } from '../../src/checks/rules/kube-routes/listeners';
import { policyPort } from '../../src/checks/rules/policy/ports';
import { memoize } from '../../src/common/memoize';
import { kindOf } from '../../src/manifest/kinds';
import { defaultStage } from '../../src/manifest/stages';
import { loadRecording, recordedNames, Recording } from '../recordings/mesh';
import { snapshotOf } from '../snapshot';

const recordings = recordedNames()
  .filter((name) => /^(ztunnel|waypoint)-/.test(name))
  .map(loadRecording);

const reported = memoize(({ manifests }: Recording): string[] => {
  const snapshot = snapshotOf(manifests, {}, (manifest) => defaultStage(kindOf(manifest)));
  return runRules([...AMBIENT_RULES, gatewayListener, policyPort], snapshot).flatMap(({ id, status }) => (status === 'unknown' ? [] : id));
});

const deniesAdmin = ({ manifests }: Recording) =>
  manifests.some(({ metadata }) => metadata.name === 'no-admin' && metadata.namespace === 'production');
const reachedAdmin = ({ exchanges }: Recording) => exchanges.some(({ outcomes }) => outcomes.some(({ path }) => path === '/admin'));

test("a waypoint's DENY of /admin is reported as void exactly where some request for it arrived", () => {
  const voiding = ['waypoint-bypassed', 'waypoint-missing', 'policy-without-waypoint', 'policy-port'];
  const verdicts = recordings.filter(deniesAdmin).map((recording) => ({
    name: recording.name,
    arrived: reachedAdmin(recording),
    isReported: reported(recording).some((id) => voiding.includes(id)),
  }));
  expect(verdicts.filter(({ arrived, isReported }) => arrived !== isReported)).toEqual([]);
  expect(new Set(verdicts.map(({ arrived }) => arrived))).toEqual(new Set([true, false]));
});

test.each([
  ['http-policy-on-ztunnel', /^ztunnel-(http-|tokens|other-actions|calls-policy-scope)|^waypoint-tokens/],
  ['trust-domain-on-ztunnel', /^ztunnel-trust-domain/],
  ['gateway-listener', /^waypoint-listener-port/],
  ['both-data-planes', /^ztunnel-both-labels/],
  ['waypoint-missing', /^waypoint-(missing|other-namespace-closed)/],
])('%s is reported for the scenarios that show its fault, and for no other', (id, showing) => {
  const names = (some: Recording[]) => some.map(({ name }) => name);
  const expected = names(recordings.filter(({ name }) => showing.test(name)));
  expect(expected).not.toEqual([]);
  expect(names(recordings.filter((recording) => reported(recording).includes(id)))).toEqual(expected);
});
