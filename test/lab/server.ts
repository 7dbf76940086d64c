import { spawn } from 'child_process';
import { once } from 'events';
import * as fs from 'fs';
import * as path from 'path';
import { BARE_ENV, Program, programPath } from './programs';

/** Kills its own process group when standard input closes, so a server dies with the test run however that ends. */
const WATCHDOG = 'exec 3<&0; (read _ <&3; kill -s KILL 0) & exec "$@"';

/** Most servers are Go programs that live for seconds. They trade memory for time, and one thread saves waking a second for each request. */
const THRIFTY_GO = { GOGC: '400', GOMAXPROCS: '1' };

export interface Server {
  /** Throws with the end of the server's log if it has exited. */
  assertRunning(): void;
  stop(): Promise<void>;
}

/** A program that the lab installs, or the file of one that it is given. */
export type Executable = Program | { readonly file: string };

export function startServer(what: Executable, args: string[], logFolder: string, env: Record<string, string> = {}): Server {
  const executable = typeof what === 'string' ? programPath(what) : what.file;
  const program = path.basename(executable);
  const logFile = path.join(logFolder, `${program}.log`);
  const log = fs.openSync(logFile, 'w');
  const child = spawn('/bin/sh', ['-c', WATCHDOG, program, executable, ...args], {
    env: { ...BARE_ENV, ...THRIFTY_GO, ...env },
    detached: true,
    stdio: ['pipe', log, log],
  });
  fs.closeSync(log);
  const exited = once(child, 'exit');
  return {
    assertRunning() {
      if (child.exitCode === null && child.signalCode === null) return;
      throw new Error(`${program} has exited:\n${fs.readFileSync(logFile, 'utf8').slice(-2000)}`);
    },
    async stop() {
      child.stdin!.destroy();
      await exited;
    },
  };
}
