import { execFileSync } from 'child_process';
import * as path from 'path';
import { Chart } from 'cdk8s';
import * as k8s from '../../src/k8s';
import { addObject, scratch, synth, testApp } from '../helpers';
import { Cluster, CLUSTER, describeLive, ref, run, useCluster } from '../lab';
import { FLUX, FLUX_TIMEOUT, useFluxLab } from '../lab/flux';
import { BARE_ENV, programPath } from '../lab/programs';

interface State {
  readonly isReplacing?: boolean;
  readonly image?: string;
  readonly env?: object[];
  readonly labels?: Record<string, string>;
  readonly spec?: object;
  readonly unrelated?: string;
}

function build(chart: Chart, namespace: string, { isReplacing, image = 'migrate:1.0.0', env, labels, spec, unrelated = '0' }: State): void {
  new k8s.HardenedNamespace(chart, namespace, { podSecurity: k8s.PodSecurity.BASELINE });
  // The API server fills in this list and rewrites this quantity, and neither may count as a change.
  const volumes = [{ name: 'pod', downwardAPI: { items: [{ path: 'name', fieldRef: { fieldPath: 'metadata.name' } }] } }];
  const containers = [{ name: 'migrate', image, env, resources: { requests: { cpu: '0.5' } } }];
  const template = { spec: { restartPolicy: 'Never', containers, volumes } };
  const job = addObject(chart, 'batch/v1', 'Job', 'migrate', { namespace, metadata: { labels }, spec: { template, ...spec } });
  k8s.Staging.assign(addObject(chart, 'v1', 'ConfigMap', 'unrelated', { namespace, data: { unrelated } }), k8s.Stage.APPS);
  if (isReplacing) k8s.Replacing.onJobChange(job);
}

/** Each is a commit on top of those before it. */
const COMMITS: [title: string, change: State, isRerun: boolean][] = [
  ['turning it on', { isReplacing: true }, false],
  ['an unrelated commit', { unrelated: '1' }, false],
  ['a label and a mutable field', { labels: { team: 'shop' }, spec: { backoffLimit: 2 } }, false],
  ['a new image', { image: 'migrate:2.0.0', env: [{ name: 'MODE', value: 'fast' }] }, true],
  ['another unrelated commit', { unrelated: '2' }, false],
  ['a field that is removed', { env: undefined }, true],
  ['an immutable field outside the template', { spec: { completions: 2, completionMode: 'Indexed' } }, true],
  ['the completions of an indexed Job', { spec: { completions: 3, completionMode: 'Indexed' } }, true],
  ['turning it off', { isReplacing: false }, false],
];

const jobIn = (namespace: string) => ref('batch/v1', 'Job', 'migrate', namespace);

/** Makes the commits, and gives the titles of those after which the Job was another. */
async function reruns(cluster: Cluster, namespace: string, deploy: (state: State) => unknown): Promise<string[]> {
  const uid = async () => (await cluster.api.get(jobIn(namespace))).metadata.uid;
  const titles: string[] = [];
  let state: State = {};
  await deploy(state);
  for (const [title, change] of COMMITS) {
    const before = await uid();
    state = { ...state, ...change };
    await deploy(state);
    if ((await uid()) !== before) titles.push(title);
  }
  return titles;
}

const EXPECTED = COMMITS.filter(([, , isRerun]) => isRerun).map(([title]) => title);

describeLive('a Job under Flux', FLUX, () => {
  const flux = useFluxLab();

  test.concurrent(
    'is rerun by a change that is immutable, and by no other commit',
    async () => {
      const app = await flux.app('replaced');
      expect(await reruns(flux.cluster, 'replaced', (state) => app.deploy((chart) => build(chart, 'replaced', state)))).toEqual(EXPECTED);
    },
    FLUX_TIMEOUT,
  );

  test.concurrent(
    'stops its stage with a new image, until Replacing is turned on',
    async () => {
      const app = await flux.app('stuck');
      const changed = { image: 'migrate:2.0.0', unrelated: '1' };
      const unrelated = async () => (await flux.api.get(ref('v1', 'ConfigMap', 'unrelated', 'stuck'))).data.unrelated;
      await app.deploy((chart) => build(chart, 'stuck', {}));
      const before = await app.snapshot();

      await app.commit((chart) => build(chart, 'stuck', changed));
      expect((await app.settle()).stuck).toMatchObject({ stage: 'apps', message: expect.stringContaining('field is immutable') });
      expect(await unrelated()).toBe('0');

      await app.deploy((chart) => build(chart, 'stuck', { ...changed, isReplacing: true }));
      expect(await before.losses()).toEqual({ deleted: [], replaced: ['Job stuck/migrate'] });
      expect(await unrelated()).toBe('1');
    },
    FLUX_TIMEOUT,
  );

  test.concurrent(
    'that expires is run again without a change',
    async () => {
      const app = await flux.app('expires');
      const expiring = (chart: Chart) => build(chart, 'expires', { spec: { ttlSecondsAfterFinished: 5 } });
      const runs = new Set<string>();
      const watch = (what: string, isDone: (isThere: boolean) => boolean) =>
        flux.waitUntil(what, async () => {
          const job = await flux.api.find(jobIn('expires'));
          if (job) runs.add(job.metadata.uid!);
          return isDone(job !== undefined);
        });

      expect((await app.commit(expiring)).stderr).toContain('(job-reruns)');
      await watch('the Job has expired', (isThere) => runs.size > 0 && !isThere);
      // An empty commit stands for the stage's next interval.
      await app.commitFiles({});
      await watch('the Job has run again', () => runs.size > 1);
      await app.suspend();
      expect(runs.size).toBeGreaterThan(1);
    },
    FLUX_TIMEOUT,
  );
});

describeLive('a Job under kubectl', [...CLUSTER, 'kube-controller-manager', 'kubectl', 'shellcheck'], () => {
  const cluster = useCluster({ controllers: ['garbagecollector'] });

  const cacheDir = scratch();

  function outputOf(delivery: k8s.Delivery, namespace: string, state: State) {
    const { app, chart } = testApp({ delivery });
    build(chart, namespace, state);
    return { folder: app.outdir, ...synth(app) };
  }

  const applyScript = (namespace: string, state: State) => {
    const { folder } = outputOf(k8s.Delivery.rendered(), namespace, state);
    const script = path.join(folder, 'apply.sh');
    const env = { ...BARE_ENV, PATH: [path.dirname(programPath('kubectl')), process.env.PATH].join(path.delimiter) };
    execFileSync('sh', [script, `--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${cacheDir}`], { env, stdio: 'pipe' });
  };

  test(
    'is rerun by apply.sh for a change that is immutable, and for no other',
    async () => {
      expect(await reruns(cluster, 'script', (state) => applyScript('script', state))).toEqual(EXPECTED);
      expect(await cluster.api.list('batch/v1', 'Job', { namespace: 'script' })).toHaveLength(1);
    },
    FLUX_TIMEOUT,
  );

  test('leaves apply.sh as shellcheck wants it', () => {
    const { folder } = outputOf(k8s.Delivery.rendered(), 'script', { isReplacing: true });
    expect(run('shellcheck', ['--shell=sh', path.join(folder, 'apply.sh')])).toBe('');
  });

  test('stops apply.sh with a new image if it did not ask to be replaced', () => {
    applyScript('kept', {});
    expect(() => applyScript('kept', { image: 'migrate:2.0.0' })).toThrow('field is immutable');
  });

  test(
    "is rerun likewise by the commands that Argo CD makes of the Job's sync options",
    async () => {
      const delivery = k8s.Delivery.argoCd({ repoUrl: 'https://git.example.com/fleet.git', path: 'platform' });
      const sync = (state: State) => {
        const output = outputOf(delivery, 'argo', state);
        for (const manifest of [output.get('Namespace'), output.get('Job')]) {
          const options: string[] = manifest.metadata.annotations['argocd.argoproj.io/sync-options']?.split(',') ?? [];
          const mode = options.includes('ServerSideApply=false') ? [] : ['--server-side', '--force-conflicts'];
          const force = options.includes('Force=true') ? ['--force'] : [];
          cluster.kubectl(['apply', '--field-manager=argocd-controller', ...mode, ...force, '--filename=-'], JSON.stringify(manifest));
        }
      };
      expect(await reruns(cluster, 'argo', sync)).toEqual(EXPECTED);
    },
    FLUX_TIMEOUT,
  );
});
