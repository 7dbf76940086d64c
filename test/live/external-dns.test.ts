import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { EXTERNAL_DNS } from '../../src/k8s/helm/compatibility';
import { CHARTS, CLUSTER, describeLive, Manifest, Need, pathOf, useCluster, useScratch } from '../lab';
import { programPath } from '../lab/programs';
import { renderReleases } from '../lab/releases';
import { ofKind, synthesize, theOnly, writtenTo } from '../lab/repository';
import { admitPodOf } from '../lab/workloads';

const CHART = 'external-dns';
const PROPS = {
  ownerId: 'production',
  publicZones: [
    { id: 'Z0PUBLIC0001', name: 'example.com' },
    { id: 'Z0PUBLIC0002', name: 'example.org' },
  ],
  privateZones: [{ id: 'Z0PRIVATE001', name: 'example.com' }],
};
const SHARED_FLAGS = [
  '--log-level=info',
  '--log-format=text',
  '--interval=1m',
  '--source=ingress',
  '--policy=sync',
  '--registry=txt',
  '--provider=aws',
  '--txt-owner-id=production',
  '--txt-prefix=_owner-%{record_type}.',
  '--txt-wildcard-replacement=_wildcard',
  '--domain-filter=example.com',
];
const needs: Need[] = [...CLUSTER, 'helm', ...EXTERNAL_DNS.versions.map((version) => CHARTS[`${CHART}-${version}`])];

describeLive("ExternalDNS's real chart", needs, () => {
  const cluster = useCluster();
  const scratch = useScratch();

  describe.each(EXTERNAL_DNS.versions)('%s', (version) => {
    let emitted: Manifest[];
    const rendered: Record<string, Manifest[]> = {};
    const deploymentOf = (type: string) => theOnly(rendered[type], 'Deployment');
    const flagsOf = (type: string) => new Set(deploymentOf(type).spec.template.spec.containers[0].args);

    beforeAll(async () => {
      emitted = writtenTo(synthesize(scratch(), (chart) => new k8s.ExternalDns(chart, 'dns', { version, ...PROPS })));
      for (const release of ofKind(emitted, 'HelmRelease')) {
        rendered[release.spec.values.extraArgs['aws-zone-type']] = (await renderReleases(cluster, [release]))[CHART];
      }
      for (const manifest of [...ofKind(emitted, 'ServiceAccount'), ...rendered.public, ...rendered.private]) {
        await cluster.api.apply(manifest);
      }
    });

    // The chart renders a misspelt value without complaint, so only the flags show that each was read.
    test('every value becomes a flag', () => {
      const publicFlags = ['--domain-filter=example.org', '--zone-id-filter=Z0PUBLIC0001', '--zone-id-filter=Z0PUBLIC0002'];
      const filter = '--annotation-filter=alb.ingress.kubernetes.io/scheme=internet-facing';
      expect(flagsOf('public')).toEqual(new Set([...SHARED_FLAGS, ...publicFlags, '--aws-zone-type=public', filter]));
      expect(flagsOf('private')).toEqual(new Set([...SHARED_FLAGS, '--zone-id-filter=Z0PRIVATE001', '--aws-zone-type=private']));
    });

    test('the releases share no object but the CRD', () => {
      const names = (type: string) => rendered[type].map(({ kind, metadata }) => `${kind} ${metadata.name}`);
      expect(names('public').filter((name) => names('private').includes(name) && !name.startsWith('CustomResourceDefinition'))).toEqual([]);
    });

    test("Keelson's ServiceAccount may list the Ingresses of every namespace", async () => {
      const resourceAttributes = { verb: 'list', group: 'networking.k8s.io', resource: 'ingresses' };
      const spec = { user: 'system:serviceaccount:kube-system:external-dns', resourceAttributes };
      const review = { apiVersion: 'authorization.k8s.io/v1', kind: 'SubjectAccessReview', metadata: {}, spec };
      const { status } = await cluster.waitUntil('the binding is in force', async () => {
        const answer = await cluster.api.create(review);
        return answer.status.allowed ? answer : undefined;
      });
      expect(status.reason).toMatch(/ClusterRoleBinding "external-dns-(public|private)/);
    });

    test('the pods would be admitted by a restricted namespace too', async () => {
      const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
      await cluster.api.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'strict', labels } });
      const pod = await admitPodOf(cluster, { ...deploymentOf('public'), metadata: { namespace: 'strict' } });
      expect(pod.spec.serviceAccountName).toBe('external-dns');
    });

    test.each(['public', 'private'])('the guard refuses the %s pods while they have no role', async (type) => {
      for (const manifest of emitted.filter(({ kind }) => kind.startsWith('ValidatingAdmission'))) await cluster.api.apply(manifest);
      const refusal = await cluster.waitUntil('the guard is in force', () =>
        admitPodOf(cluster, deploymentOf(type)).then(
          () => undefined,
          (error: Error) => error.message,
        ),
      );
      expect(refusal).toContain('the ServiceAccount kube-system/external-dns has no IAM role yet');
    });

    test('rendered at synth, it has one CRD and draws no finding', () => {
      const charts = [{ chart: CHART, version, path: pathOf(CHARTS[`${CHART}-${version}`]) }];
      const delivery = k8s.Delivery.rendered({ helm: programPath('helm'), cacheDir: scratch(), charts });
      const app = new k8s.GitOpsApp({ delivery, outdir: scratch(), kubernetesVersion: '1.34' });
      new k8s.ExternalDns(new Chart(app, 'platform'), 'dns', { version, ...PROPS });
      app.synth();
      expect(k8s.Findings.of(app).list()).toEqual([]);
      expect(ofKind(writtenTo(app.outdir), 'CustomResourceDefinition')).toHaveLength(1);
    });
  });
});
