// Questions and answers between a process and its child, one at a time, over Node's IPC channel.
import { ChildProcess } from 'child_process';

interface Reply {
  readonly answer?: unknown;
  readonly error?: string;
}

const exitError = (child: ChildProcess) => new Error(`${child.spawnargs.join(' ')} has exited`);

/** The child's next reply. Its first says that it has started. */
export function nextReply<Answer>(child: ChildProcess): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const onExit = () => reject(exitError(child));
    child.once('exit', onExit);
    child.once('message', ({ answer, error }: Reply) => {
      child.off('exit', onExit);
      if (error) reject(new Error(error));
      else resolve(answer as Answer);
    });
  });
}

export async function ask<Answer>(child: ChildProcess, question: object): Promise<Answer> {
  if (!child.connected) throw exitError(child);
  child.send(question);
  return nextReply(child);
}

/** The child's side. `start` returns the function that answers. The process ends with the channel, however the parent ends. */
export function serve<Question>(start: () => Promise<(question: Question) => Promise<unknown>>): void {
  const reply = (work: Promise<unknown>) =>
    work.then(
      (answer) => process.send!({ answer }),
      (error: Error) => process.send!({ error: error.stack }),
    );
  process.on('disconnect', () => process.exit());
  void reply(start().then((answer) => void process.on('message', (question: Question) => reply(answer(question)))));
}

/** The command that runs a TypeScript file. */
export function nodeCommand(file: string): string[] {
  return [process.execPath, '--require', require.resolve('tsx/cjs'), file];
}
