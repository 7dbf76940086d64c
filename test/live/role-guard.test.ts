import { ApiObject } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { ApiError, CLUSTER, describeLive, Manifest, useCluster, useScratch } from '../lab';
import { ofKind, synthesize, writtenTo } from '../lab/repository';
import { podsOf, WORKLOAD_CONTROLLERS } from '../lab/workloads';
import { workloadSpec } from '../specs';

const APP = { name: 'app', image: 'example/app' };
const PROXY = { name: 'istio-proxy', image: 'example/proxy' };
const POD_IDENTITY = { ...APP, env: [{ name: 'AWS_CONTAINER_CREDENTIALS_FULL_URI', value: 'from-the-webhook' }] };
const IRSA = { ...APP, env: [{ name: 'AWS_WEB_IDENTITY_TOKEN_FILE', value: 'from-the-webhook' }] };
const FARGATE = { schedulerName: 'fargate-scheduler' };
const NO_ROLE = expect.stringContaining('has no IAM role yet');

/** Stands in for EKS's webhook once the association exists. */
function association(): Manifest[] {
  const head = { apiVersion: 'admissionregistration.k8s.io/v1beta1', metadata: { name: 'association' } };
  const [{ name, value }] = POD_IDENTITY.env;
  const expression = `[JSONPatch{op: 'add', path: '/spec/containers/0/env', value: [{'name': '${name}', 'value': '${value}'}]}]`;
  const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }];
  const mutations = [{ patchType: 'JSONPatch', jsonPatch: { expression } }];
  return [
    { ...head, kind: 'MutatingAdmissionPolicy', spec: { matchConstraints: { resourceRules }, reinvocationPolicy: 'Never', mutations } },
    { ...head, kind: 'MutatingAdmissionPolicyBinding', spec: { policyName: head.metadata.name } },
  ];
}

describeLive('the guard that makes pods wait for their IAM role', [...CLUSTER, 'kube-controller-manager'], () => {
  const cluster = useCluster({
    controllers: [...WORKLOAD_CONTROLLERS, 'validatingadmissionpolicy-status-controller'],
    apiServerFlags: ['--feature-gates=MutatingAdmissionPolicy=true', '--runtime-config=admissionregistration.k8s.io/v1beta1=true'],
  });
  const scratch = useScratch();
  let emitted: Manifest[];
  const guards = () => emitted.filter(({ metadata }) => metadata.name.startsWith('keelson-role'));

  /** "admitted", or a guard's reason for refusing the pod. */
  async function attempt({ namespace = 'shop', labels, ...spec }: any): Promise<string> {
    const metadata = { name: 'probe', namespace, labels };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata, spec: { serviceAccountName: 'checkout', containers: [APP], ...spec } };
    try {
      await cluster.api.create(pod, { dryRun: true });
      return 'admitted';
    } catch (error) {
      if (error instanceof ApiError && error.status === 403) return error.message;
      throw error;
    }
  }

  beforeAll(async () => {
    const outdir = synthesize(scratch(), (chart) => {
      const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
      for (const [name, serviceAccountName] of Object.entries({ checkout: 'checkout', legacy: undefined })) {
        const spec = workloadSpec(name, { serviceAccountName });
        new ApiObject(chart, name, { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace: 'shop' }, spec });
        new k8s.MeshedWorkload(chart, `${name}-access`, { mesh, namespace: 'shop', name }).allowTo(k8s.Peer.aws());
      }
    });
    emitted = writtenTo(outdir);
    for (const name of ['shop', 'billing']) await cluster.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    for (const manifest of guards()) await cluster.api.apply(manifest);
    for (const pod of [{}, { serviceAccountName: 'default', labels: { app: 'legacy' } }]) {
      await cluster.waitUntil('the guard is in force', async () => (await attempt(pod)) !== 'admitted');
    }
  });

  test('it is stored as written, and its expressions type-check', async () => {
    const policies = ofKind(guards(), 'ValidatingAdmissionPolicy');
    expect(policies).toHaveLength(2);
    for (const policy of policies) {
      const { spec, status } = await cluster.waitUntil('the policy is checked', async () => {
        const stored = await cluster.api.get(policy);
        return stored.status?.observedGeneration ? stored : undefined;
      });
      expect(spec).toEqual(policy.spec);
      expect(status.typeChecking?.expressionWarnings ?? []).toEqual([]);
    }
  });

  test.each([
    ['without credentials', {}, NO_ROLE],
    ['with only a region', { containers: [{ ...APP, env: [{ name: 'AWS_REGION', value: 'eu-west-1' }] }] }, NO_ROLE],
    ['with Pod Identity', { containers: [POD_IDENTITY] }, 'admitted'],
    ['with IRSA', { containers: [IRSA] }, 'admitted'],
    ['whose sidecar came after the webhook', { containers: [PROXY, POD_IDENTITY] }, 'admitted'],
    [
      'whose native sidecar came after the webhook',
      { initContainers: [{ ...PROXY, restartPolicy: 'Always' }], containers: [IRSA] },
      'admitted',
    ],
    ['that wants credentials only in an init container', { initContainers: [POD_IDENTITY], containers: [PROXY] }, 'admitted'],
    ['on Fargate without credentials', FARGATE, NO_ROLE],
    ['on Fargate with Pod Identity', { ...FARGATE, containers: [POD_IDENTITY] }, expect.stringContaining('Pod Identity does not work')],
    ['on Fargate with IRSA', { ...FARGATE, containers: [IRSA] }, 'admitted'],
    ['of another account', { serviceAccountName: 'cart' }, 'admitted'],
    ['in another namespace', { namespace: 'billing' }, 'admitted'],
    ['of the workload that names no account', { serviceAccountName: undefined, labels: { app: 'legacy' } }, NO_ROLE],
    ['of another workload that names no account', { serviceAccountName: undefined, labels: { app: 'cart' } }, 'admitted'],
  ])('a pod %s', async (_, pod, verdict) => {
    expect(await attempt(pod)).toEqual(verdict);
  });

  test('a Deployment that comes before its association says why it has no pod, and then gets one with credentials', async () => {
    const deployment = ofKind(emitted, 'Deployment').find(({ metadata }) => metadata.name === 'checkout')!;
    await cluster.api.apply(deployment);
    const failure = await cluster.waitUntil('the ReplicaSet is refused', async () => {
      const { status } = await cluster.api.get(deployment);
      return status?.conditions?.find(({ type }: any) => type === 'ReplicaFailure');
    });
    expect(failure.message).toContain('the ServiceAccount shop/checkout has no IAM role yet');

    for (const manifest of association()) await cluster.api.apply(manifest);
    const [pod] = await podsOf(cluster, deployment, 1);
    expect(pod.spec.containers[0].env).toEqual(POD_IDENTITY.env);
  });
});
