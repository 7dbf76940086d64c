import { Duration } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf, findingIds, meshedApp, synth, testApp } from '../../helpers';
import { CLAIM_SPEC, workloadSpec } from '../../specs';

const WAVE = 'argocd.argoproj.io/sync-wave';
const OPTIONS = 'argocd.argoproj.io/sync-options';
const GIT = { repoUrl: 'git@github.com:example/fleet.git', path: 'clusters/eu' };
const AGENT = { chart: 'agent', version: '2.4.1', repository: 'https://charts.example.com', namespace: 'default' };

const argo = (options: Partial<k8s.ArgoCdDeliveryOptions> = {}) => ({ delivery: k8s.Delivery.argoCd({ ...GIT, ...options }) });
const waveOf = ({ metadata }: any) => Number(metadata.annotations[WAVE]);

function withRelease(props: any = {}, options?: Partial<k8s.ArgoCdDeliveryOptions>) {
  const { app, chart } = testApp(argo(options));
  new k8s.HardenedHelmRelease(chart, 'agent', { ...AGENT, ...props });
  return synth(app);
}

test('the root applies itself and every stage, and retries until it converges', () => {
  const output = synth(testApp(argo({ name: 'eu', revision: 'main', project: 'platform', namespace: 'cd' })).app);
  expect(output.read('kustomization.yaml').resources).toEqual(['application.yaml', 'base', 'controllers', 'config', 'policy', 'apps']);
  expect(output.read('application.yaml')).toMatchObject({
    metadata: { name: 'eu', namespace: 'cd', annotations: { [OPTIONS]: 'Prune=false,Delete=false' } },
    spec: {
      project: 'platform',
      source: { repoURL: GIT.repoUrl, path: 'clusters/eu', targetRevision: 'main' },
      syncPolicy: {
        retry: { limit: -1, refresh: true },
        syncOptions: expect.arrayContaining(['ServerSideApply=true', 'SkipDryRunOnMissingResource=true']),
      },
    },
  });
  expect(output.stderr).not.toContain('warning');
});

test('a release is an Application that keeps its release name and values', () => {
  const output = withRelease({ values: { a: null }, retries: 2, driftDetection: false, skipSchemaValidation: true });
  expect(output.stageOf('Application', 'keelson-default.agent')).toBe('controllers');
  expect(output.get('Application').spec).toMatchObject({
    source: {
      repoURL: AGENT.repository,
      chart: 'agent',
      targetRevision: '2.4.1',
      helm: { releaseName: 'agent', valuesObject: { a: null }, skipSchemaValidation: true },
    },
    destination: { namespace: 'default' },
    syncPolicy: { automated: { selfHeal: false }, retry: { limit: 2 } },
  });
  expect(withRelease({ repository: 'oci://ghcr.io/example/charts' }).get('Application').spec.source.repoURL).toBe('ghcr.io/example/charts');
});

test('deleting an Application cascades only when asked', () => {
  const finalizers = (options = {}) => {
    const output = withRelease({}, options);
    return [output.get('Application'), output.read('application.yaml')].flatMap(({ metadata }) => metadata.finalizers ?? []);
  };
  expect([finalizers().length, finalizers({ cascadeDeletes: true }).length]).toEqual([0, 2]);
});

test("waves follow the stages, the order of releases and an object's own wave", () => {
  const { app, chart, entrypoint } = meshedApp({}, argo());
  entrypoint('api');
  const { template } = workloadSpec('migrate', { restartPolicy: 'Never' });
  addObject(chart, 'batch/v1', 'Job', 'migrate', { metadata: { annotations: { [WAVE]: '-5' } }, spec: { template } });
  const output = synth(app);
  const waves = [
    output.get('Namespace', 'production'),
    ...['istio-system.istio-base', 'kube-system.istio-cni', 'istio-system.istiod', 'istio-ingress.istio-ingressgateway'].map((name) =>
      output.get('Application', `keelson-${name}`),
    ),
    output.get('PeerAuthentication'),
    output.get('Job'),
    output.get('Ingress'),
  ].map(waveOf);
  expect(waves).toEqual([1000, 2000, 2001, 2002, 2003, 3000, 4995, 5000]);
});

test('what holds data is neither pruned nor deleted, and keeps its own options', () => {
  const { app, chart } = testApp(argo());
  new k8s.HardenedNamespace(chart, 'team');
  addObject(chart, 'v1', 'PersistentVolumeClaim', 'data', { metadata: { annotations: { [OPTIONS]: 'Validate=false' } } });
  const output = synth(app);
  expect(output.get('Namespace').metadata.annotations[OPTIONS]).toBe('Prune=false,Delete=false');
  expect(output.get('PersistentVolumeClaim').metadata.annotations[OPTIONS]).toBe('Validate=false,Prune=false,Delete=false');
});

test('what is retained does not keep the root OutOfSync once it has left Git, and nothing else is ignored', () => {
  const COMPARE = 'argocd.argoproj.io/compare-options';
  const { app, chart } = testApp(argo());
  new k8s.HardenedNamespace(chart, 'team');
  new k8s.HardenedNamespace(chart, 'scratch', { retain: false });
  addObject(chart, 'v1', 'PersistentVolumeClaim', 'data', {
    metadata: { annotations: { [COMPARE]: 'ServerSideDiff=true' } },
    spec: CLAIM_SPEC,
  });
  const output = synth(app);
  expect(output.get('Namespace', 'team').metadata.annotations[COMPARE]).toBe('IgnoreExtraneous');
  expect(output.get('PersistentVolumeClaim').metadata.annotations[COMPARE]).toBe('ServerSideDiff=true,IgnoreExtraneous');
  expect(output.get('Namespace', 'scratch').metadata.annotations?.[COMPARE]).toBeUndefined();
  expect(output.read('application.yaml').metadata.annotations[COMPARE]).toBeUndefined();
});

test('what istiod changes in its validators is ignored, also while syncing', () => {
  const output = synth(meshedApp({}, argo()).app);
  for (const name of ['istio-base', 'istiod']) {
    const { spec } = output.get('Application', `keelson-istio-system.${name}`);
    expect(spec.ignoreDifferences).toMatchObject([
      { kind: 'ValidatingWebhookConfiguration', jsonPointers: expect.arrayContaining(['/webhooks/0/failurePolicy']) },
    ]);
    expect(spec.syncPolicy.syncOptions).toContain('RespectIgnoreDifferences=true');
  }
});

test("a prop that Argo CD cannot honour is reported, but not for the mesh's own releases", () => {
  expect(errorOf(() => withRelease({ valuesFrom: [{ secretName: 's' }] }))).toContain('valuesFrom cannot be honoured by Argo CD');
  expect(
    withRelease({ waitTimeout: Duration.minutes(1), credentialsSecretName: 'login' }).stderr.match(/\(prop-not-honoured\)/g),
  ).toHaveLength(2);
  expect(findingIds(meshedApp({}, argo()).app)).toEqual([]);
});

test('the checks see through an Application', () => {
  const { app, chart } = meshedApp({}, argo());
  new k8s.HardenedHelmRelease(chart, 'meshed', { ...AGENT, namespace: 'production' });
  new k8s.HardenedHelmRelease(chart, 'homeless', { ...AGENT, namespace: 'tools' });
  expect(findingIds(app).sort()).toEqual(['release-races-injector', 'undeclared-namespace']);
});

test('the platform is the same as under Flux, apart from what installs it', () => {
  const platformUnder = (props: Partial<k8s.GitOpsAppProps>) => {
    const { app, entrypoint } = meshedApp({}, props);
    entrypoint('api');
    return synth(app)
      .objects.filter(({ stage }) => stage !== 'controllers')
      .map(({ file, manifest }) => [file, manifest.spec]);
  };
  expect(platformUnder(argo())).toEqual(platformUnder({}));
});

test('the address of a web page is refused', () => {
  expect(() => argo({ repoUrl: 'https://github.com/example/fleet/tree/main' })).toThrow('give the one that git clones');
});

test('a login in the address is refused without being repeated', () => {
  expect(errorOf(() => argo({ repoUrl: 'https://me:hunter2@github.com/example/fleet' }))).toMatch(
    /^(?!.*hunter2).*register the repository/,
  );
});
