import * as fs from 'fs';
import * as path from 'path';
import { parseArgs } from 'util';
import { forewarn } from './forewarning';
import { readWholeOutput } from './whole-output';
import { realPath } from '../common/output/disk';
import { Consent } from '../common/output/refusals';
import { describeChanges, writeOutput } from '../common/output-folder';

/** `keelson publish`. Returns the exit code. */
export function publishCommand(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { 'allow-empty': { type: 'boolean' }, 'previous-name': { type: 'string' }, 'refuse-destructive': { type: 'boolean' } },
  });
  if (positionals.length !== 2) throw new Error('publish needs two folders; usage: keelson publish OUTPUT CHECKOUT');
  const [from, checkout] = positionals;
  const consent = { allowEmpty: values['allow-empty'], previousName: values['previous-name'] };
  console.log(publish(from, checkout, consent, (target) => forewarn(target, from, values['refuse-destructive'] ?? false)));
  return 0;
}

/**
 * Copies a synthesized repository to the place in a Git checkout that its delivery names. Returns a summary.
 * @param beforeWriting is given that place, and may throw
 */
export function publish(from: string, checkout: string, consent: Consent = {}, beforeWriting?: (target: string) => void): string {
  const output = readWholeOutput(from);
  if (!fs.existsSync(checkout)) throw new Error(`${checkout} does not exist; clone the GitOps repository there`);
  if (!fs.existsSync(path.join(checkout, '.git'))) {
    throw new Error(`${checkout} is not the top of a Git checkout; give the folder that holds .git, and ${output.path} is added to it`);
  }
  refuseLinksOut(checkout, output.path);

  const target = path.join(checkout, output.path);
  beforeWriting?.(target);
  return `${target}: ${describeChanges(writeOutput(target, output, { ...consent, consentBy: 'flag' }))}`;
}

/** Git would commit the link, and not what is written behind it. */
function refuseLinksOut(checkout: string, deliveryPath: string): void {
  let folder = checkout;
  for (const step of deliveryPath.split('/')) {
    folder = path.join(folder, step);
    const entry = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (entry?.isFile()) throw new Error(`${folder} is a file, where ${deliveryPath} needs a folder; move it, or use another path`);
    if (!entry?.isSymbolicLink()) continue;

    const within = path.relative(realPath(checkout), realPath(folder));
    const leavesCheckout = path.isAbsolute(within) || within.split(path.sep).some((part) => part === '..' || part === '.git');
    if (leavesCheckout || !fs.existsSync(folder)) {
      throw new Error(`${folder} is a link to ${fs.readlinkSync(folder)}, which is no folder of the checkout; replace it with a folder`);
    }
  }
}
