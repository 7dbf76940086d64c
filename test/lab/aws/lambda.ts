import { ChildProcess, fork } from 'child_process';
import { randomUUID } from 'crypto';
import * as path from 'path';

export interface FunctionCode {
  readonly arn: string;
  /** The bundle's folder. */
  readonly folder: string;
  /** As in `index.handler`. */
  readonly handler: string;
  readonly timeoutSeconds: number;
  readonly environment: Record<string, string>;
}

export interface Invocation {
  readonly event: any;
  readonly result?: any;
  /** Set if the handler threw, crashed or timed out, which is what Lambda's `Errors` metric counts. */
  readonly error?: string;
  readonly logs: string;
}

/** Runs bundled handlers in child processes. Like Lambda, it keeps them warm and gives each one event at a time. */
export class Lambda {
  private readonly idle = new Map<ChildProcess, string>();
  private readonly children = new Set<ChildProcess>();

  async invoke(code: FunctionCode, event: unknown): Promise<Invocation> {
    const key = JSON.stringify(code);
    const child = [...this.idle].find(([, itsKey]) => itsKey === key)?.[0] ?? this.start(code);
    this.idle.delete(child);

    let logs = '';
    const outcome = await new Promise<Pick<Invocation, 'result' | 'error'>>((resolve) => {
      const onLog = (chunk: unknown) => {
        logs += chunk;
      };
      const onClose = () => finish({ error: `the runtime exited: ${logs}` });
      const onMessage = ({ log, done }: any) => {
        if (!done) return onLog(log);
        this.idle.set(child, key);
        finish(done);
      };
      const timer = setTimeout(() => {
        finish({ error: `Task timed out after ${code.timeoutSeconds} seconds` });
        child.kill('SIGKILL');
      }, code.timeoutSeconds * 1000);
      const finish = (result: object) => {
        clearTimeout(timer);
        child.off('message', onMessage).off('close', onClose).stderr!.off('data', onLog);
        resolve(result);
      };
      child.on('message', onMessage).on('close', onClose).stderr!.on('data', onLog);
      const context = {
        awsRequestId: randomUUID(),
        invokedFunctionArn: code.arn,
        functionName: code.arn.split(':').at(-1),
        logStreamName: 'lab',
      };
      child.send({ event, context, deadline: Date.now() + code.timeoutSeconds * 1000 });
    });
    return { event, ...outcome, logs };
  }

  /** Ends every process, so the next invocation is a cold start. */
  async stop(): Promise<void> {
    await Promise.all(Array.from(this.children, (child) => new Promise((resolve) => child.once('close', resolve).kill('SIGKILL'))));
  }

  private start({ folder, handler, environment }: FunctionCode): ChildProcess {
    const [file, name] = handler.split('.');
    const child = fork(path.join(__dirname, 'runtime.cjs'), [path.join(folder, file), name], {
      env: environment,
      // The process is too short-lived to gain from V8's optimizing compilers.
      execArgv: ['--no-opt', '--liftoff-only'],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.children.add(child);
    return child.on('close', () => {
      this.children.delete(child);
      this.idle.delete(child);
    });
  }
}
