import * as path from 'path';
import * as k8s from 'cdk8s-keelson/k8s';
import { addShop, RENDERS } from '../../examples/shop/shop';
import { addShopStacks } from '../../examples/shop/stacks';
import { newApp } from '../../examples/stacks/app';
import { reportOn } from '../cli/run';
import { errorOf, scratch, synth } from '../helpers';

// Without a Helm, the render that the example keeps has to be the current one. Run the example with Helm to write a new one.
const TOOLS = { cacheDir: RENDERS, helm: path.join(__dirname, 'no-helm') };

function example(delivery = k8s.Delivery.flux({ path: 'shop', ...TOOLS }), dataPlane?: k8s.DataPlane) {
  const app = new k8s.GitOpsApp({ delivery, kubernetesVersion: '1.34', outdir: scratch() });
  addShop(app, dataPlane);
  return app;
}

test.each([
  ['Flux', k8s.Delivery.flux({ path: 'shop', ...TOOLS })],
  ['Argo CD', k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'shop', ...TOOLS })],
])('it raises no finding under %s, with sidecars or in ambient mode', (_, delivery) => {
  for (const dataPlane of Object.values(k8s.DataPlane)) expect(k8s.Findings.of(example(delivery, dataPlane)).list()).toEqual([]);
});

test('in ambient mode it has a waypoint, and loses only what sidecars read', () => {
  const [before, after] = Object.values(k8s.DataPlane).map((dataPlane) => synth(example(undefined, dataPlane)));
  expect(after.get('Gateway', 'keelson-waypoint').spec.gatewayClassName).toBe('istio-waypoint');
  const lost = before.objects.filter(({ file }) => !(file in after.files));
  expect([...new Set(lost.map(({ manifest }) => manifest.kind))]).toEqual(['ServiceEntry', 'Sidecar']);
});

test.each(Object.values(k8s.DataPlane))('its two halves agree, with %s', (dataPlane) => {
  const app = example(undefined, dataPlane);
  synth(app);
  const stacks = newApp(scratch());
  addShopStacks(stacks);
  const { findings } = reportOn(app.outdir, stacks.synth().directory);
  expect(findings.filter(({ status }) => status !== 'unknown')).toEqual([]);
});

test.each([
  ['storefront', ["k8s.Peer.service('shop', 'checkout')", "k8s.Peer.service('shop', 'orders')"]],
  ['checkout', ["k8s.Peer.service('shop', 'orders')", "k8s.Peer.host('api.stripe.com')", 'k8s.Peer.aws()']],
])('without its lines, synth tells %s what they were', (workload, peers) => {
  const { allowTo } = k8s.MeshedWorkload.prototype;
  const forgetful = jest.spyOn(k8s.MeshedWorkload.prototype, 'allowTo').mockImplementation(function (this: k8s.MeshedWorkload, ...line) {
    if (this.name !== workload) allowTo.apply(this, line);
  });
  const app = example();
  forgetful.mockRestore();
  const lines = synth(app).stderr.match(/\w+\.allowTo\(k8s\.Peer\.\w+\([^)]*\)\)/g);
  expect(lines?.sort()).toEqual(peers.map((peer) => `${workload}.allowTo(${peer})`).sort());
});

test("without allowFromGateway, synth says that the chart's HTTPRoute needs it", () => {
  const forgetful = jest.spyOn(k8s.MeshedWorkload.prototype, 'allowFromGateway').mockReturnValue();
  const app = example();
  forgetful.mockRestore();
  expect(errorOf(() => app.synth())).toMatch(/HTTPRoute shop\/orders.*call allowFromGateway on the MeshedWorkload of orders/);
});
