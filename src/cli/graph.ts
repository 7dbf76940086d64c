import { parseArgs } from 'util';
import { graph } from '../analysis/graph';
import { readInput } from '../sources/input';

export function graphCommand(args: string[]): number {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { namespace: { type: 'string', short: 'n' } } });
  if (positionals.length === 0) throw new Error('graph needs the files or folders to read: keelson graph PATH...');
  console.log(graph(readInput(positionals, { namespace: values.namespace }).snapshot));
  return 0;
}
