import * as kplus from 'cdk8s-plus-28';
import { judge, object } from './judge';
import { addPlatform } from '../../../examples/platform/platform';
import { plaintextSecret } from '../../../src/checks/rules/hygiene/plaintext-secret';
import { publicLoadBalancer } from '../../../src/checks/rules/hygiene/public-load-balancer';
import { clusterAdminBinding, wildcardRbac } from '../../../src/checks/rules/hygiene/rbac';
import * as k8s from '../../../src/k8s';
import { addObject, findingIds, meshedApp, testApp } from '../../helpers';
import { crdSpec } from '../../specs';

const RBAC = 'rbac.authorization.k8s.io/v1';
const AWS = 'service.beta.kubernetes.io/aws-load-balancer-';
const ENCRYPTED = 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]';
const REPOSITORY = { labels: { 'argocd.argoproj.io/secret-type': 'repository' } };

test.each<[string, object, string | undefined]>([
  ['text', { stringData: { password: 'hunter2' } }, 'password'],
  ['base64', { data: { token: 'aHVudGVyMg==' } }, 'token'],
  ['nothing', { data: { a: '', b: null }, stringData: null }, undefined],
  ['SOPS', { data: { a: ENCRYPTED }, sops: {} }, undefined],
  ['a value added after SOPS ran', { stringData: { a: ENCRYPTED, added: 'hunter2' }, sops: {} }, 'added'],
  ['a Flux variable', { stringData: { a: '${PASSWORD}' } }, undefined],
  ['a Flux variable with a default', { stringData: { a: '${PASSWORD:=hunter2}' } }, 'a'],
  ["a repository's address", { metadata: REPOSITORY, stringData: { url: 'example.com/charts', type: 'helm' } }, undefined],
  ['a login in that address', { metadata: REPOSITORY, stringData: { url: 'https://me:hunter2@example.com' } }, 'url'],
])('a Secret with %s', (_, body, key) => {
  const { text } = judge([plaintextSecret], [object('v1', 'Secret', 'login', body)]);
  expect(/holds (.*) in the clear/.exec(text)?.[1]).toBe(key);
  expect(text).not.toMatch(/hunter2|aHVudGVy/);
});

test.each([
  ['*', 'pods', 'get', 1],
  ['', '*', 'get', 1],
  ['rbac.authorization.k8s.io', '*', 'get', 1],
  ['example.com', 'things', '*', 1],
  ['networking.istio.io', '*', 'get', 0],
  ['networking.k8s.io', 'ingresses/status', '*', 0],
  ['apps', 'deployments', 'get', 0],
])('a role for the group "%s", %s and %s', (group, resource, verb, count) => {
  const rules = [{ apiGroups: [group], resources: [resource], verbs: [verb] }];
  expect(
    judge(
      [wildcardRbac],
      ['Role', 'ClusterRole'].map((kind) => object(RBAC, kind, 'role', { rules })),
    ).ids,
  ).toHaveLength(2 * count);
});

test('bindings to cluster-admin, except the one that Kubernetes makes', () => {
  const binding = (kind: string, name: string, labels = {}) =>
    object(RBAC, kind, 'binding', {
      metadata: { labels },
      roleRef: { kind: 'ClusterRole', name },
      subjects: [{ kind: 'Group', name: 'ops' }],
    });
  expect(
    [
      binding('ClusterRoleBinding', 'cluster-admin'),
      binding('RoleBinding', 'cluster-admin'),
      binding('ClusterRoleBinding', 'view'),
      binding('ClusterRoleBinding', 'cluster-admin', { 'kubernetes.io/bootstrapping': 'rbac-defaults' }),
    ].map((one) => judge([clusterAdminBinding], [one]).ids.length),
  ).toEqual([1, 1, 0, 0]);
});

test.each<[object, object, string[]]>([
  [{}, {}, ['public-load-balancer']],
  [{ type: 'ClusterIP' }, {}, []],
  [{}, { [`${AWS}scheme`]: 'internal' }, []],
  [{}, { [`${AWS}internal`]: 'true' }, []],
  [{}, { [`${AWS}internal`]: 'false' }, ['public-load-balancer']],
  [{}, { [`${AWS}internal`]: 'true', [`${AWS}scheme`]: 'internet-facing' }, ['public-load-balancer']],
  [{}, { [`${AWS}type`]: 'external' }, []],
  [{}, { [`${AWS}type`]: 'nlb' }, ['public-load-balancer']],
  [{}, { 'networking.gke.io/load-balancer-type': 'Internal' }, []],
  [{ loadBalancerClass: 'service.k8s.aws/nlb' }, {}, []],
  [{ loadBalancerClass: 'example.com/metal' }, {}, ['public-load-balancer?']],
  [{ loadBalancerSourceRanges: ['10.0.0.0/8'] }, {}, []],
  [{ loadBalancerSourceRanges: ['10.0.0.0/8', '::/0'] }, {}, ['public-load-balancer']],
  [{}, { 'service.beta.kubernetes.io/load-balancer-source-ranges': '10.0.0.0/8, 192.0.2.0/24' }, []],
])('a load balancer with %j and %j', (spec, annotations, ids) => {
  expect(
    judge([publicLoadBalancer], [object('v1', 'Service', 'web', { metadata: { annotations }, spec: { type: 'LoadBalancer', ...spec } })])
      .ids,
  ).toEqual(ids);
});

test.each([
  [k8s.Stage.BASE, k8s.Stage.CONFIG, []],
  [k8s.Stage.CONFIG, k8s.Stage.CONFIG, ['staged-before-crd']],
  [k8s.Stage.APPS, k8s.Stage.CONFIG, ['staged-before-crd']],
])('a CRD in %s and its resource in %s', (crdStage, stage, ids) => {
  const { app, chart } = testApp();
  const spec = crdSpec('Thing', 'example.com');
  k8s.Staging.assign(addObject(chart, 'apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'things.example.com', { spec }), crdStage);
  k8s.Staging.assign(addObject(chart, 'example.com/v1', 'Thing', 'one'), stage);
  expect(findingIds(app)).toEqual(ids);
});

test.each([
  ['Flux', k8s.Delivery.flux({ path: 'platform' })],
  ['Argo CD', k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'platform' })],
])('the example raises nothing under %s', (_, delivery) => {
  const app = new k8s.GitOpsApp({ delivery, fargate: true });
  addPlatform(app);
  expect(findingIds(app)).toEqual([]);
});

test("cdk8s-plus's defaults raise nothing", () => {
  const { app, chart } = meshedApp({}, { fargate: true });
  const metadata = { namespace: 'production' };
  const props = { metadata, containers: [{ image: 'example/web:1.0.0', portNumber: 8080 }] };
  new kplus.Deployment(chart, 'deployment', props).exposeViaService();
  for (const Kind of [kplus.Pod, kplus.StatefulSet, kplus.DaemonSet, kplus.Job]) new Kind(chart, Kind.name, props);
  const secret = new kplus.Secret(chart, 'secret', { metadata });
  const role = new kplus.Role(chart, 'role', { metadata });
  role.allowReadWrite(secret, kplus.ApiResource.PODS);
  role.bind(new kplus.ServiceAccount(chart, 'account', { metadata }));
  expect(findingIds(app)).toEqual([]);
});
