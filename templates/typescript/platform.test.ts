// These tests read the output, so `npm test` synthesizes first. They need no cluster and send no request.
import assert from 'node:assert';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { ENVIRONMENTS } from './environments';

/** Fails, with the command's report, unless it exits with 0. */
function keelson(...args: string[]): void {
  const { status, stdout, stderr, error } = spawnSync('keelson', args, { encoding: 'utf8' });
  assert.ifError(error);
  assert.ok(status === 0, stdout + stderr);
}

for (const { name, domain } of ENVIRONMENTS) {
  void test(`${name}: the manifests pass the checks, and agree with the stacks`, () => {
    keelson('check', `cdk8s.out/${name}`, 'cdk.out', '--cluster', name);
  });

  void test(`${name}: a request reaches web`, () => {
    keelson('explain', `http://web.${domain}/`, `cdk8s.out/${name}`);
  });
}
