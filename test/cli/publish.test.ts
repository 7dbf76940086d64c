import { execFileSync, spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { publish } from '../../src/cli/publish';
import * as k8s from '../../src/k8s';
import { readTree, scratch, synth, testApp } from '../helpers';
import { ROOT, samplesIn } from '../samples';

const BIN = path.join(ROOT, 'node_modules', '.bin');
const IDENTITY = { GIT_AUTHOR_NAME: 't', GIT_AUTHOR_EMAIL: 't@example.com', GIT_COMMITTER_NAME: 't', GIT_COMMITTER_EMAIL: 't@example.com' };
const git = (folder: string, ...args: string[]) =>
  execFileSync('git', ['-C', folder, ...args], { encoding: 'utf8', env: { ...process.env, ...IDENTITY } });

function checkout(folder = scratch()) {
  fs.mkdirSync(folder, { recursive: true });
  git(folder, 'init', '--quiet');
  return folder;
}

function synthesized(...namespaces: string[]) {
  const { app, chart } = testApp();
  for (const name of namespaces) new k8s.HardenedNamespace(chart, name);
  synth(app);
  return app.outdir;
}

test('the documented steps take the example through cdk8s synth into a Git commit', () => {
  const home = scratch();
  const [project, bin] = ['project', 'bin'].map((name) => fs.mkdirSync(path.join(home, name), { recursive: true })!);
  const gitops = checkout(path.join(home, 'gitops'));
  fs.writeFileSync(
    path.join(project, 'cdk8s.yaml'),
    fs.readFileSync(path.join(ROOT, 'cdk8s.yaml'), 'utf8').replaceAll('examples/', `${ROOT}/examples/`),
  );
  fs.writeFileSync(path.join(project, 'package.json'), JSON.stringify({ scripts: { synth: 'cdk8s synth' } }));
  // Stands in for npx in a project that has installed both commands.
  fs.writeFileSync(
    path.join(bin, 'npx'),
    `#!/bin/sh\nif [ "$1" = keelson ]; then shift; exec tsx "${ROOT}/src/cli/main.ts" "$@"; fi\nexec "$@"\n`,
    { mode: 0o755 },
  );

  const steps = samplesIn('docs/reference/repository.md').find(({ code }) => code.includes('keelson publish'))!.code;
  const env = { ...process.env, ...IDENTITY, PATH: `${bin}:${BIN}:${process.env.PATH}`, CDK8S_CHECK_UPGRADE: 'false' };
  expect(spawnSync('bash', ['-ec', steps], { cwd: project, env, encoding: 'utf8' })).toMatchObject({ status: 0 });

  const committed = git(gitops, 'ls-tree', '-r', '--name-only', 'HEAD').trim().split('\n');
  expect(committed.sort()).toEqual(
    Object.keys(readTree(path.join(project, 'cdk8s.out'))).map((file) => `clusters/production/platform/${file}`),
  );
  expect(committed).toContain('clusters/production/platform/apps/production/deployment.apps_api.yaml');
});

test('the manual shows what publish prints', () => {
  const gitops = checkout();
  publish(synthesized('shop', 'cart'), gitops);
  const printed = publish(synthesized('shop'), gitops).replace(path.join(gitops, 'clusters/test'), '../gitops/clusters/production');
  expect(samplesIn('docs/reference/repository.md').map(({ code }) => code.trim())).toContain(printed);
});

test('a second publish removes what is gone and keeps other files', () => {
  const gitops = checkout();
  const target = path.join(gitops, 'clusters/test/platform');
  publish(synthesized('a', 'b'), gitops);
  fs.writeFileSync(path.join(target, 'OWNERS'), 'platform');
  const output = synthesized('a');
  expect(publish(output, gitops)).toBe(
    `${target}: 1 written, 11 unchanged, 1 removed\n  removed Namespace b (base/_cluster/namespace_b.yaml)`,
  );
  expect(readTree(target)).toEqual({ ...readTree(output), OWNERS: 'platform' });
});

test('it refuses what would prune the cluster', () => {
  const [gitops, output] = [checkout(), synthesized('a')];
  expect(() => publish(scratch(), gitops)).toThrow('run synth first');
  expect(() => publish(output, scratch())).toThrow('is not the top of a Git checkout');
  fs.mkdirSync(path.join(gitops, 'clusters/test/platform/flux-system'), { recursive: true });
  expect(() => publish(output, gitops)).toThrow('bootstrap folder');
  fs.rmSync(path.join(output, 'apps.yaml'));
  expect(() => publish(output, checkout())).toThrow('apps.yaml is missing');
});
