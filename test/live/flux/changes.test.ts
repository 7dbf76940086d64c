// Makes each scenario's commits under real Flux, and holds `keelson diff` to what happens. KEELSON_RECORD=1 writes that down.
import { setTimeout as sleep } from 'timers/promises';
import { CHARTS, describeLive, Manifest, ref } from '../../lab';
import { Build, FLUX, FLUX_TIMEOUT, FluxApp, FluxLab, useFluxLab } from '../../lab/flux';
import { needsOf } from '../../lab/flux/kubelet';
import { labelsOfRelease, nameOf } from '../../lab/flux/objects';
import { hasApplied } from '../../lab/flux/progress';
import { changeBetween, editsOf, loadRecording, Observed, observedVerdict, predictedVerdict, record } from '../../recordings/flux';
import { ALB_CONTROLLER, ISTIO_VERSION, Kit, LAB_CHARTS } from '../../recordings/flux/kit';
import { Scenario, SCENARIOS } from '../../recordings/flux/scenarios';

const FINALIZER = 'group.ingress.k8s.aws/stand-in';

/** The kinds that the scenarios' charts render. */
const CHART_KINDS = [
  ['apps/v1', 'Deployment'],
  ['v1', 'PersistentVolumeClaim'],
  ['apiextensions.k8s.io/v1', 'CustomResourceDefinition'],
];

/** Stands in for the load balancer controller: while its Deployment exists, it puts a finalizer on Ingresses and takes it off. */
async function finalizeIngresses({ api }: FluxLab): Promise<void> {
  if (!(await api.find(ref('apps/v1', 'Deployment', ALB_CONTROLLER, 'kube-system')))) return;
  for (const ingress of await api.list('networking.k8s.io/v1', 'Ingress')) {
    const finalizers = ingress.metadata.deletionTimestamp ? [] : [FINALIZER];
    if (finalizers.length !== (ingress.metadata.finalizers ?? []).length) await api.patch(ingress, { metadata: { finalizers } });
  }
}

async function madeFor({ api }: FluxLab, app: FluxApp): Promise<Record<string, string[]>> {
  const made: Record<string, string[]> = {};
  for (const release of await app.releases()) {
    const isOfLab = release.spec.chart.spec.chart in LAB_CHARTS;
    if (!isOfLab) continue;
    const lists = await Promise.all(
      CHART_KINDS.map(([apiVersion, kind]) => api.list(apiVersion, kind, { labels: labelsOfRelease(release) })),
    );
    made[nameOf(release)] = lists.flat().map(nameOf);
  }
  const namespace = app.name;
  for (const set of await api.list('apps/v1', 'StatefulSet', { namespace })) {
    made[nameOf(set)] = (await api.list('v1', 'PersistentVolumeClaim', { namespace, labels: set.spec.selector.matchLabels })).map(nameOf);
  }
  return made;
}

async function lackedByPods({ api }: FluxLab, namespace: string): Promise<string[]> {
  const lacking = new Set<string>();
  for (const { spec } of await api.list('v1', 'Pod', { namespace })) {
    for (const need of [ref('v1', 'ServiceAccount', spec.serviceAccountName, namespace), ...needsOf(namespace, spec)]) {
      const found = await api.find(need);
      if (!found || found.metadata.deletionTimestamp) lacking.add(nameOf(need));
    }
  }
  return [...lacking].sort();
}

/** Commits while `apps` is suspended, which is how it stands for as long as an earlier stage takes. */
async function commitHoldingApps(flux: FluxLab, app: FluxApp, output: string): Promise<string[]> {
  const apps = (await app.stage('apps'))!;
  await flux.api.patch(apps, { spec: { suspend: true } });
  await app.commitOutput(output);
  await flux.waitUntil('the earlier stages are applied', async () => hasApplied(await app.stage('policy'), app.revision));
  const lacking = await lackedByPods(flux, app.name);
  await flux.api.patch(apps, { spec: { suspend: null } });
  return lacking;
}

/** The garbage collector and the controllers of namespaces and CRDs go on for a moment after Flux is done. */
async function untilStill<T>(flux: FluxLab, look: () => Promise<T>): Promise<T> {
  let last = await look();
  return flux.waitUntil('nothing more is deleted', async () => {
    await sleep(4000);
    const earlier = JSON.stringify(last);
    last = await look();
    return JSON.stringify(last) === earlier ? last : undefined;
  });
}

async function observe(flux: FluxLab, app: FluxApp, { holdsApps }: Scenario, output: string): Promise<Omit<Observed, 'edits'>> {
  const [before, made] = [await app.snapshot(), await madeFor(flux, app)];
  const lacking = holdsApps ? await commitHoldingApps(flux, app, output) : await app.commitOutput(output).then(() => []);
  const { stuck } = await app.settle();
  const losses = await untilStill(flux, () => before.losses());
  const ingresses: Manifest[] = await flux.api.list('networking.k8s.io/v1', 'Ingress');
  const hanging = ingresses.map(nameOf).filter((name) => losses.deleted.includes(name));
  return { ...losses, hanging, lacking, stuck: stuck && { stage: stuck.stage, reason: stuck.reason }, made };
}

describeLive('changes under Flux', [...FLUX, CHARTS[`istio-${ISTIO_VERSION}`]], () => {
  const flux = useFluxLab();
  beforeAll(async () => {
    for (const [name, files] of Object.entries(LAB_CHARTS)) await flux.addChart(name, files);
    await flux.addIstio(ISTIO_VERSION);
  }, FLUX_TIMEOUT);

  /** Runs the stand-in for as long as an action takes. */
  async function withAlbStandIn<T>(action: Promise<T>): Promise<T> {
    const isDone = action.then(
      () => true,
      () => true,
    );
    while (!(await Promise.race([isDone, sleep(300)]))) await finalizeIngresses(flux);
    return action;
  }

  async function run(name: string, scenario: Scenario): Promise<void> {
    const app = await flux.app(name);
    const building =
      (build: Scenario['first']): Build =>
      (chart, gitOpsApp) =>
        void build(new Kit(chart, gitOpsApp, name, flux.repository));

    const observed: Record<string, Observed> = {};
    const predicted: Record<string, unknown> = {};
    try {
      let { output: last } = await app.deploy(building(scenario.first));
      for (const [what, build] of Object.entries(scenario.changes)) {
        const { output } = app.synth(building(build));
        const change = changeBetween(last, output);
        observed[what] = { edits: editsOf(change), ...(await observe(flux, app, scenario, output)) };
        predicted[what] = predictedVerdict(change, observed[what].made);
        last = output;
      }
    } finally {
      await app.suspend();
    }

    if (process.env.KEELSON_RECORD) record(name, observed, Object.keys(SCENARIOS));
    const verdictsOf = (changes: Record<string, Observed>) =>
      Object.fromEntries(Object.entries(changes).map(([what, seen]) => [what, observedVerdict(seen)]));
    expect(predicted).toEqual(verdictsOf(observed));
    expect(verdictsOf(loadRecording()[name])).toEqual(verdictsOf(observed));
  }

  test.concurrent.each(Object.entries(SCENARIOS))(
    '%s',
    (name, scenario) => (name === 'alb' ? withAlbStandIn(run(name, scenario)) : run(name, scenario)),
    FLUX_TIMEOUT,
  );
});
