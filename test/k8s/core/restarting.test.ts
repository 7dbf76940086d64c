import { ApiObject, App, Chart, JsonPatch, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import * as k8s from '../../../src/k8s';
import { addObject, findingIds, synth, testApp } from '../../helpers';

const checksumOf = (manifest: any) => manifest.spec.template.metadata.annotations?.['keelson/config-checksum'];

const FROM_ENV = { container: { envFrom: [{ configMapRef: { name: 'settings' } }] } };
const MOUNT = { volumeMounts: [{ name: 'config', mountPath: '/config' }] };

function addWorkload(
  scope: Construct,
  name: string,
  { container = {}, pod = {} }: { container?: object; pod?: object },
  kind = 'Deployment',
) {
  const template = { metadata: { labels: { app: name } }, spec: { containers: [{ name, image: 'web:1.0.0', ...container }], ...pod } };
  const spec = kind === 'Job' ? { template } : { selector: { matchLabels: { app: name } }, template };
  return addObject(scope, kind === 'Job' ? 'batch/v1' : 'apps/v1', kind, name, { namespace: 'kube-system', spec });
}

function appWith(data: object, reader: object = FROM_ENV, kind?: string) {
  const { app, chart } = testApp();
  k8s.Restarting.onConfigMapChange(app);
  const settings = addObject(chart, 'v1', 'ConfigMap', 'settings', { namespace: 'kube-system', data });
  addWorkload(chart, 'web', reader, kind);
  return { app, chart, settings, checksum: () => checksumOf(synth(app).get(kind ?? 'Deployment', 'web')) };
}

test.each([
  ['envFrom', FROM_ENV],
  [
    'an optional key',
    { container: { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'a', optional: true } } }] } },
  ],
  ['a volume', { container: MOUNT, pod: { volumes: [{ name: 'config', configMap: { name: 'settings' } }] } }],
  [
    'a projection',
    { container: MOUNT, pod: { volumes: [{ name: 'config', projected: { sources: [{ configMap: { name: 'settings' } }] } }] } },
  ],
])('the checksum follows data that is read through %s', (_, reader) => {
  const [first, same, changed] = ['1', '1', '2'].map((a) => appWith({ a }, reader).checksum());
  expect(first).toMatch(/^[0-9a-f]{64}$/);
  expect(same).toBe(first);
  expect(changed).not.toBe(first);
});

test('a patch to the data counts, and labels and other ConfigMaps do not', () => {
  const { chart, settings, checksum } = appWith({ a: '1' });
  settings.metadata.addLabel('team', 'shop');
  addObject(chart, 'v1', 'ConfigMap', 'other', { namespace: 'kube-system', data: { a: '9' } });
  settings.addJsonPatch(JsonPatch.replace('/data/a', '2'));
  expect(checksum()).toBe(appWith({ a: '2' }).checksum());
});

test('a workload that reads nothing, or is outside the construct, is left alone', () => {
  const { app, chart } = testApp();
  const inside = new Construct(chart, 'inside');
  k8s.Restarting.onConfigMapChange(inside);
  addObject(chart, 'v1', 'ConfigMap', 'settings', { namespace: 'kube-system', data: { a: '1' } });
  addWorkload(inside, 'reader', FROM_ENV, 'DaemonSet');
  addWorkload(inside, 'plain', {});
  addWorkload(inside, 'once', { ...FROM_ENV, pod: { restartPolicy: 'Never' } }, 'Job');
  addWorkload(chart, 'outside', FROM_ENV);
  const stamped = synth(app).objects.filter(({ manifest }) => manifest.spec?.template && checksumOf(manifest));
  expect(stamped.map(({ manifest }) => manifest.metadata.name)).toEqual(['reader']);
});

test('a ConfigMap out of sight, and a construct without workloads, draw a warning', () => {
  const reading = (name: string) => findingIds(appWith({ a: '1' }, { container: { envFrom: [{ configMapRef: { name } }] } }).app);
  expect(['settings', 'kube-root-ca.crt', 'elsewhere'].map(reading)).toEqual([[], [], ['restart-not-covered']]);

  const { app, chart } = testApp();
  k8s.Restarting.onConfigMapChange(chart);
  expect(findingIds(app)).toEqual(['restart-not-covered']);
});

test('a plain App gets the checksum too, and follows later changes', () => {
  const chart = new Chart(new App(), 'shop');
  k8s.Restarting.onConfigMapChange(chart);
  const settings = new kplus.ConfigMap(chart, 'settings', { data: { a: '1' } });
  const web = new kplus.Deployment(chart, 'web', { containers: [{ image: 'web:1.0.0', envFrom: [kplus.Env.fromConfigMap(settings)] }] });
  const checksum = () => checksumOf(Testing.synth(chart).find(({ kind }) => kind === ApiObject.of(web).kind));
  const before = checksum();
  settings.addData('b', '2');
  expect(before).toMatch(/^[0-9a-f]{64}$/);
  expect(checksum()).not.toBe(before);
});
