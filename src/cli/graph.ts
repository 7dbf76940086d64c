import { parseArgs } from 'util';
import { graph } from '../analysis/graph';
import { readInput } from '../sources/input';

export function graphCommand(args: string[]): number {
  const options = { calls: { type: 'boolean' }, cluster: { type: 'string' }, namespace: { type: 'string', short: 'n' } } as const;
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options });
  if (positionals.length === 0) throw new Error('graph needs the files or folders to read: keelson graph PATH...');
  console.log(graph(readInput(positionals, { namespace: values.namespace }).snapshot, { calls: values.calls }));
  return 0;
}
