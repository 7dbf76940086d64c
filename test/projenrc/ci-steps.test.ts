// The scheduler of .ci/run, with stand-ins for the steps.
import { spawn } from 'child_process';
import { once } from 'events';
import * as fs from 'fs';
import * as path from 'path';
import { text } from 'stream/consumers';
import { useScratch } from '../lab/scratch';
import { waitUntil } from '../lab/wait';
import { ROOT } from '../samples';

const scratch = useScratch();

/** @param steps the commands of each step, by its name followed by those of its predecessors */
function startSteps(steps: Record<string, string>, ...chosen: string[]) {
  const definitions = Object.entries(steps).map(([names, commands]) => `define ${names}\nstep_${names.split(' ')[0]}() { ${commands}; }`);
  const script = ['set -euo pipefail', 'source "$0"', ...definitions, 'run_steps "$@"'].join('\n');
  const cwd = scratch();
  const child = spawn('bash', ['-c', script, path.join(ROOT, '.ci', 'steps.sh'), ...chosen], { cwd, stdio: ['ignore', 'pipe', 'pipe'] });
  const ending = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return {
    child,
    ended: ending.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
    read: (file: string) => (fs.existsSync(path.join(cwd, file)) ? fs.readFileSync(path.join(cwd, file), 'utf8') : ''),
  };
}

const awaitFile = (file: string) => `until [[ -e ${file} ]]; do sleep 0.05; done`;
const LINGER = 'sleep 600 & echo $! >pid';

function hasEnded(pid: string): boolean {
  try {
    process.kill(Number(pid), 0);
    // In a container, nobody may reap an orphan.
    return /^State:\s+Z/m.test(fs.readFileSync(`/proc/${Number(pid)}/status`, 'utf8'));
  } catch {
    return true;
  }
}

test('two steps run at once, a third waits, and each log is printed whole with its time', async () => {
  const { ended } = startSteps({
    one: `echo one-a; touch one; ${awaitFile('two')}; echo one-b; touch over`,
    two: `${awaitFile('one')}; echo two-a >&2; touch two; ${awaitFile('over')}`,
    three: 'test -e over',
  });
  const { status, stdout, stderr } = await ended;
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/one passed\none-a\none-b\n/);
  expect(stdout).toMatch(/two passed\ntwo-a\n/);
  expect(stdout).toMatch(/^three +passed +\d+:\d\d +\d+:\d\d\ntotal +\d+:\d\d/m);
});

test('a step ends at its first failure and fails the run, and the others still run', async () => {
  const { ended, read } = startSteps({ one: 'echo reason; false; echo on >on', 'two one': 'has_failed one' });
  const { status, stdout } = await ended;
  expect(status).toBe(1);
  expect(read('on')).toBe('');
  expect(stdout).toMatch(/the output of one, which FAILED\nreason\n\nstep .*\none +FAILED .*\ntwo +passed /);
});

test('chosen steps run alone, and keep their order across one that is left out', async () => {
  const steps = { 'last middle': 'echo last >>order', 'middle first': 'echo middle >>order', first: 'sleep 1; echo first >>order' };
  const { ended, read } = startSteps(steps, 'last', 'first');
  expect((await ended).status).toBe(0);
  expect(read('order')).toBe('first\nlast\n');
});

test('an unknown step is refused with the list of steps', async () => {
  const { ended } = startSteps({ one: 'true', two: 'true' }, 'one', 'too');
  expect(await ended).toEqual({ status: 2, stdout: '', stderr: 'there is no step "too"; choose from: one two\n' });
});

test('what a step leaves running is killed', async () => {
  const { ended, read } = startSteps({ one: LINGER });
  expect((await ended).status).toBe(0);
  await waitUntil('the process has ended', () => hasEnded(read('pid')));
});

test('what a step leaves in its temporary folder is removed', async () => {
  const { ended, read } = startSteps({ one: 'mktemp >left' });
  expect((await ended).status).toBe(0);
  expect(read('left')).toMatch(/^\/.+\n$/);
  expect(fs.existsSync(read('left').trim())).toBe(false);
});

test.each(['SIGTERM', 'SIGINT'] as const)('%s stops the steps, and their output so far is printed', async (signal) => {
  const { child, ended, read } = startSteps({ one: `echo so far; ${LINGER}; wait`, 'two one': 'true' });
  const pid = await waitUntil('the step is running', () => read('pid'));
  child.kill(signal);
  const { status, stdout } = await ended;
  expect(status).not.toBe(0);
  expect(stdout).toMatch(/which STOPPED\nso far\n[^]*two +waiting/);
  await waitUntil('the process has ended', () => hasEnded(pid));
});
