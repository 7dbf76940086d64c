import { kindOf, knownScope } from '../../src/manifest/kinds';
import { CLUSTER, CRDS, describeLive, FLUX_CRDS, useCluster } from '../lab';

const INSTALLED = [...FLUX_CRDS, CRDS.newestIstio];

describeLive('the table of scopes', [...CLUSTER, ...INSTALLED], () => {
  const cluster = useCluster({ crds: INSTALLED });
  const served: { kind: string; scope: string }[] = [];

  beforeAll(async () => {
    const { groups } = await cluster.api.request('GET', '/apis');
    for (const apiVersion of ['v1', ...groups.flatMap((group: any) => group.versions.map((version: any) => version.groupVersion))]) {
      // Reviews are questions to the server. They are never stored, so no repository holds one.
      for (const { kind, namespaced } of (await cluster.api.resources(apiVersion)).filter(({ verbs }) => verbs.includes('get'))) {
        served.push({ kind: kindOf({ apiVersion, kind }), scope: namespaced ? 'Namespaced' : 'Cluster' });
      }
    }
  });

  test('has every cluster-scoped kind that the API server discovers', () => {
    const clusterScoped = served.filter(({ scope }) => scope === 'Cluster').map(({ kind }) => kind);
    expect(clusterScoped).toContain('ClusterRole.rbac.authorization.k8s.io');
    expect(clusterScoped.filter((kind) => knownScope(kind) !== 'Cluster')).toEqual([]);
  });

  test('takes no namespaced kind for a cluster-scoped one', () => {
    const namespaced = served.filter(({ scope }) => scope === 'Namespaced').map(({ kind }) => kind);
    expect(namespaced).toContain('Gateway.networking.istio.io');
    expect(namespaced.filter((kind) => knownScope(kind) === 'Cluster')).toEqual([]);
  });
});
