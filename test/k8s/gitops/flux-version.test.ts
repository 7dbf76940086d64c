import * as k8s from '../../../src/k8s';
import { errorOf, findingIds, synth, testApp } from '../../helpers';

const PASSWORD = { secretName: 'db', key: 'password', targetPath: 'auth.password' };

function appFor(version: string | undefined, props: Partial<k8s.HardenedHelmReleaseProps> = {}) {
  const { app, chart } = testApp({ delivery: k8s.Delivery.flux({ path: 'platform', version }) });
  const source = { chart: 'agent', version: '2.4.1', repository: 'https://charts.example.com' };
  new k8s.HardenedHelmRelease(chart, 'agent', { ...source, namespace: 'default', ...props });
  return app;
}
const specFor = (version: string | undefined, props = {}) => synth(appFor(version, props)).get('HelmRelease').spec;

test('the default is 2.6, whose releases have no field of a later version', () => {
  const props = { valuesFrom: [PASSWORD] };
  expect(synth(appFor('2.6.4', props)).files).toEqual(synth(appFor(undefined, props)).files);
  const { install, upgrade, valuesFrom } = specFor(undefined, props);
  expect([install, upgrade]).toEqual(Array(2).fill({ crds: 'CreateReplace', remediation: { retries: 3 } }));
  expect(valuesFrom).toEqual([{ kind: 'Secret', name: 'db', valuesKey: 'password', targetPath: 'auth.password' }]);
});

test.each(['2.7', 'v2.8.1', '2.10'])('under %s a release is tried again without end', (version) => {
  const { install, upgrade } = specFor(version);
  expect([install, upgrade]).toEqual(Array(2).fill({ crds: 'CreateReplace', strategy: { name: 'RetryOnFailure', retryInterval: '30s' } }));
});

test.each([0, 5])('retries: %d is honoured under every version', (retries) => {
  expect(specFor('2.9', { retries })).toEqual(specFor('2.6', { retries }));
});

test.each([
  ['2.8', undefined, ['flux-value-not-literal']],
  ['2.9', true, []],
])('under %s a single value has literal: %s, and a document never has', (version, literal, findings) => {
  const props = { valuesFrom: [PASSWORD, { secretName: 'settings' }] };
  expect(specFor(version, props).valuesFrom.map((from: { literal?: boolean }) => from.literal)).toEqual([literal, undefined]);
  expect(findingIds(appFor(version, props))).toEqual(findings);
});

test('a new version changes the releases and nothing else', () => {
  const [before, after] = ['2.6', '2.9'].map((version) => synth(appFor(version)).files);
  expect(Object.keys(after)).toEqual(Object.keys(before));
  expect(Object.keys(after).filter((file) => after[file] !== before[file])).toEqual([expect.stringContaining('helmrelease')]);
});

test.each<[unknown, string]>([
  ['2.5', 'is too old; upgrade Flux to 2.6 or later'],
  ['1.6.3', "not a controller's"],
  ['latest', 'is not a version of Flux such as "2.9"'],
  ['2', 'is not a version of Flux'],
  ['', 'is not a version of Flux'],
  [2.9, 'is not a version of Flux'],
])('the version %j is refused', (version, message) => {
  expect(errorOf(() => appFor(version as string))).toContain(message);
});
