import { Gatekeeper, GatekeeperFailurePolicy, GatekeeperProps } from '../../src/guardrails';
import * as k8s from '../../src/k8s';
import { errorOf, findingIds, synth, testApp } from '../helpers';

const PROPS = { version: '3.23.0', failurePolicy: GatekeeperFailurePolicy.FAIL };

function install(props: Partial<GatekeeperProps> = {}, appProps: Partial<k8s.GitOpsAppProps> = {}) {
  const { app, chart } = testApp(appProps);
  new Gatekeeper(chart, 'gatekeeper', { ...PROPS, ...props });
  return { app, chart, ...synth(app) };
}

test('its namespace is restricted and exempt from the start, so no hook is needed', () => {
  const { app, get } = install();
  expect(get('Namespace', 'gatekeeper-system').metadata.labels).toMatchObject({
    'admission.gatekeeper.sh/ignore': 'no-self-managing',
    'pod-security.kubernetes.io/enforce': 'restricted',
  });
  expect(get('HelmRelease').spec).toMatchObject({
    upgrade: { crds: 'CreateReplace' },
    values: { upgradeCRDs: { enabled: false }, postInstall: { labelNamespace: { enabled: false }, probeWebhook: { enabled: false } } },
  });
  expect(findingIds(app)).toEqual([]);
});

test.each(Object.values(GatekeeperFailurePolicy))('%s reaches the chart, with the exempt namespaces', (failurePolicy) => {
  expect(install({ failurePolicy, exemptNamespaces: ['flux-system', 'kube-system'] }).get('HelmRelease').spec.values).toMatchObject({
    validatingWebhookFailurePolicy: failurePolicy,
    validatingWebhookCheckIgnoreFailurePolicy: failurePolicy,
    validatingWebhookExemptNamespacesLabels: { 'kubernetes.io/metadata.name': ['kube-system', 'kube-node-lease', 'flux-system'] },
  });
});

test('values can keep the exempting label guarded during an outage', () => {
  const values = { validatingWebhookCheckIgnoreFailurePolicy: 'Fail' };
  expect(install({ failurePolicy: GatekeeperFailurePolicy.IGNORE, values }).get('HelmRelease').spec.values).toMatchObject(values);
});

test('the generated certificate is drift to neither Flux nor Argo CD', () => {
  const paths = ['/data', '/webhooks/1/clientConfig/caBundle'];
  expect(
    install()
      .get('HelmRelease')
      .spec.driftDetection.ignore.flatMap((rule: any) => rule.paths),
  ).toEqual(expect.arrayContaining(paths));
  const { get } = install({}, { delivery: k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'platform' }) });
  expect(get('Application').spec.ignoreDifferences.flatMap((rule: any) => rule.jsonPointers)).toEqual(expect.arrayContaining(paths));
});

test('one replica is fine without a budget', () => {
  expect(
    install({ values: { replicas: 1, pdb: { controllerManager: { minAvailable: 0 } } } }).get('HelmRelease').spec.values.replicas,
  ).toBe(1);
});

test('a cluster has one', () => {
  expect(() => new Gatekeeper(install().chart, 'again', PROPS)).toThrow('already has a Gatekeeper, at [platform/gatekeeper]');
});

test.each<[object, string]>([
  [{ failurePolicy: undefined }, 'failurePolicy is required'],
  [{ failurePolicy: 'Open' }, 'is not one of Ignore, Fail'],
  [{ exemptNamespaces: ['kube-*'] }, 'is not a legal name'],
  [{ values: { validatingWebhookFailurePolicy: 'Ignore' } }, 'set the prop failurePolicy'],
  [{ values: { validatingWebhookExemptNamespacesLabels: { 'kubernetes.io/metadata.name': [] } } }, 'set the prop exemptNamespaces'],
  [{ values: { postUpgrade: { labelNamespace: { enabled: true } } } }, "undo each other's labels"],
  [{ values: { replicas: 1 } }, 'would block every node drain'],
  [{ values: { pdb: { controllerManager: { minAvailable: 3 } } } }, 'would block every node drain'],
])('refuses %j', (props, message) => {
  expect(errorOf(() => install(props))).toContain(message);
});
