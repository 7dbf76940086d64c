import { BASE } from './gke/fixture';
import * as gcp from '../../src/gcp';
import { errorOf, findingIds, synth, testApp } from '../helpers';

const SCOPED = 'example.com:shop-prod';

function build(project: string, workloadPool?: string) {
  const { app, chart } = testApp();
  const cluster = new gcp.PrivateGkeCluster(chart, 'main', { ...BASE, project, workloadPool });
  const serviceAccountRef = { namespace: 'shop', name: 'api' };
  new gcp.WorkloadIdentityBinding(chart, 'shop-api', { project: 'shop-data', clusterProject: project, serviceAccountRef, workloadPool });
  return { app, cluster };
}

test.each([
  ['shop-prod', undefined, 'shop-prod.svc.id.goog', 0],
  [SCOPED, undefined, 'shop-prod.example.com.svc.id.goog', 2],
  [SCOPED, 'shop-prod.example.com.svc.id.goog', 'shop-prod.example.com.svc.id.goog', 0],
  [SCOPED, `${SCOPED}.svc.id.goog`, `${SCOPED}.svc.id.goog`, 0],
])('in %s with workloadPool %s, the cluster and the grant both name %s, with %d warnings', (project, given, pool, warnings) => {
  const { app, cluster } = build(project, given);
  const output = synth(app);
  expect(cluster.workloadPool).toBe(pool);
  expect(output.get('ContainerCluster').spec.workloadIdentityConfig.workloadPool).toBe(pool);
  expect(output.all('IAMPolicyMember').map(({ spec }) => spec.member)).toContain(`serviceAccount:${pool}[shop/api]`);
  expect(findingIds(app).filter((id) => id === 'gcp-workload-pool')).toHaveLength(warnings);
});

test("another project's pool is refused", () => {
  expect(errorOf(() => build('shop-prod', 'other.svc.id.goog'))).toContain(
    'is not the pool of the project "shop-prod"; use shop-prod.svc.id.goog',
  );
});
