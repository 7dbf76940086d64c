import { Chart, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import * as gcp from '../../src/gcp';
import { accountIdFor } from '../../src/gcp/iam';
import { errorOf, synth, testApp } from '../helpers';

const project = 'acme-prod';
const googleServiceAccount = 'connector@acme-prod.iam.gserviceaccount.com';
const vm = { project, zone: 'europe-west1-b', subnetwork: 'projects/acme-host/regions/europe-west1/subnetworks/vms' };
const serviceAccountRef = { namespace: 'shop', name: 'api' };
const POLICY = 'cnrm.cloud.google.com/deletion-policy';

function built(build: (chart: Chart) => unknown) {
  const { app } = testApp();
  build(new Chart(app, 'cloud', { namespace: 'cloud' }));
  return synth(app);
}

test('the shared props reach every object, and only grants are deleted by default', () => {
  const build = (retain?: boolean) =>
    built(
      (chart) =>
        new gcp.ComputeInstance(chart, 'a', {
          ...vm,
          resourceId: 'real',
          labels: { team: 'x' },
          roles: ['roles/logging.logWriter'],
          retain,
        }),
    );
  const policies = (retain?: boolean) =>
    ['ComputeInstance', 'IAMServiceAccount', 'IAMPolicyMember'].map((kind) => build(retain).get(kind).metadata.annotations[POLICY]);
  expect(policies()).toEqual(['abandon', 'abandon', undefined]);
  expect(policies(false)).toEqual([undefined, undefined, undefined]);
  expect(build().get('ComputeInstance')).toMatchObject({
    metadata: { name: 'a', labels: { team: 'x' }, annotations: { 'cnrm.cloud.google.com/project-id': project } },
    spec: { resourceID: 'real' },
  });
  expect(
    errorOf(() => built((chart) => ['a', 'b'].map((id) => new gcp.ComputeInstance(chart, id, { ...vm, resourceId: 'real' })))),
  ).toContain('already managed by [cloud/a]');
});

test('long account ids are legal and stay distinct', () => {
  const ids = ['a', 'b'].map((end) => accountIdFor('x'.repeat(40) + end, 'vm'));
  expect(ids.map(({ length }) => length)).toEqual([30, 30]);
  expect(ids[0]).not.toBe(ids[1]);
});

test('settings come before resources, and a namespace inherits the pause', () => {
  const output = built(
    (chart) =>
      new gcp.ConfigConnectorSettings(chart, 's', {
        paused: true,
        namespaces: [{ namespace: 'team', googleServiceAccount, billingProject: project }],
      }),
  );
  expect([output.stageOf('ConfigConnector'), output.stageOf('ConfigConnectorContext')]).toEqual(['config', 'config']);
  expect(output.get('ConfigConnector').spec.mode).toBe('namespaced');
  expect(output.get('ConfigConnectorContext')).toMatchObject({
    metadata: { namespace: 'team' },
    spec: { actuationMode: 'Paused', requestProjectPolicy: 'BILLING_PROJECT' },
  });
});

test('a binding links both accounts, and grants each role once in its project', () => {
  const output = built(
    (chart) =>
      new gcp.WorkloadIdentityBinding(chart, 'shop-api', {
        project,
        clusterProject: 'acme-gke',
        serviceAccount: new kplus.ServiceAccount(chart, 'api', { metadata: { name: 'api' } }),
        roles: ['roles/a.b'],
        projectRoles: { [project]: ['roles/a.b'], 'acme-data': ['roles/a.b'] },
      }),
  );
  expect(output.get('ServiceAccount').metadata.annotations['iam.gke.io/gcp-service-account']).toBe(
    'shop-api@acme-prod.iam.gserviceaccount.com',
  );
  expect(
    output
      .all('IAMPolicyMember')
      .map(({ spec }) => spec.member ?? spec.resourceRef.external)
      .sort(),
  ).toEqual(['projects/acme-data', 'projects/acme-prod', 'serviceAccount:acme-gke.svc.id.goog[cloud/api]']);
});

test('an instance is shielded and private, with OS Login and its own account', () => {
  const output = built((chart) => new gcp.ComputeInstance(chart, 'a', vm));
  const { spec } = output.get('ComputeInstance');
  expect(spec.networkInterface).toEqual([{ subnetworkRef: { external: vm.subnetwork } }]);
  expect(Object.values(spec.shieldedInstanceConfig)).toEqual([true, true, true]);
  expect(spec.metadata).toContainEqual({ key: 'enable-oslogin', value: 'TRUE' });
  expect(spec.serviceAccount.serviceAccountRef.name).toBe(output.get('IAMServiceAccount').metadata.name);
});

const instance = (props: object) => (chart: Chart) => new gcp.ComputeInstance(chart, 'a', { ...vm, ...props });
const settings = (props: object) => (chart: Chart) => new gcp.ConfigConnectorSettings(chart, `s${chart.node.children.length}`, props);
const binding = (props: object) => (chart: Chart) =>
  new gcp.WorkloadIdentityBinding(chart, 'shop-api', { project, serviceAccountRef, ...props });

test.each<[string, (chart: Chart) => unknown]>([
  ['is not a project id', instance({ project: '123456789' })],
  ['has capital letters', instance({ labels: { costCenter: 'x' } })],
  ['choose a zone of europe-west1', instance({ zone: 'europe-west10-a' })],
  ['conflicts with OS Login', instance({ metadata: { 'enable-oslogin': 'FALSE' } })],
  ['diskSize 20 is not a Size', instance({ diskSize: 20 })],
  ['diskSize 19.53125 GiB is not a whole number of gibibytes', instance({ diskSize: Size.mebibytes(20000) })],
  ['exactly one of googleServiceAccount', settings({})],
  ['is listed twice', settings({ namespaces: [0, 1].map(() => ({ namespace: 'a', googleServiceAccount })) })],
  ['settings are already at', (chart) => [0, 1].map(() => settings({ googleServiceAccount })(chart))],
  ['set resourceId', binding({ name: 'api' })],
  ['is a basic role', binding({ projectRoles: { 'acme-data': ['roles/editor'] } })],
  ['exactly one of serviceAccount', binding({ serviceAccountRef: undefined })],
  [
    'already acts as',
    (chart) => {
      const serviceAccount = new kplus.ServiceAccount(chart, 'api');
      for (const id of ['first-one', 'second-one']) new gcp.WorkloadIdentityBinding(chart, id, { project, serviceAccount });
    },
  ],
])('refuses with "%s"', (message, build) => expect(errorOf(() => built(build))).toContain(message));

test.each([
  [{ machineType: 'n4-standard-2' }, 'use hyperdisk-balanced'],
  [{ machineType: 't2a-standard-1' }, 'is an Arm machine'],
  [{ roles: ['roles/admin'] }, 'is a basic role'],
])('an instance with %j is refused', (props, message) => expect(errorOf(() => built(instance(props)))).toContain(message));

test('a machine with GPUs stops for maintenance', () => {
  expect(built(instance({ machineType: 'g2-standard-4' })).get('ComputeInstance').spec.scheduling).toEqual({
    onHostMaintenance: 'TERMINATE',
  });
});

test('a resource in a namespace that has no context warns', () => {
  const output = built((chart) => [
    settings({ namespaces: [{ namespace: 'kube-public', googleServiceAccount }] })(chart),
    instance({})(chart),
  ]);
  expect(output.stderr.match(/gcp-unmanaged-namespace/g)).toHaveLength(1);
});
