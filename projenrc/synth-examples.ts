// Runs the examples but the platform, which `cdk8s synth` writes. They share one process, since loading takes most of the time.
import * as fs from 'fs';
import * as path from 'path';

const ROOT = path.join(__dirname, '..');

/** Each program in examples/, with the folder that it writes. */
const PROGRAMS = {
  'stacks/main.ts': 'cdk.out',
  'shop/main.ts': 'examples.out/shop',
  'shop/stacks-main.ts': 'examples.out/shop-stacks',
  'worker/main.ts': 'examples.out/worker',
  'worker/roles-main.ts': 'examples.out/worker-roles',
  'gcp/main.ts': 'examples.out/gcp',
  'builds/main.ts': 'examples.out/builds',
  'builder/main.ts': 'examples.out/builder',
};

process.chdir(ROOT);
fs.rmSync('examples.out', { recursive: true, force: true });
for (const [program, outdir] of Object.entries(PROGRAMS)) {
  process.stderr.write(`examples/${program} > ${outdir}\n`);
  // `cdk synth` would look for credentials, and ask AWS whose they are.
  Object.assign(process.env, { CDK_OUTDIR: outdir, CDK8S_OUTDIR: outdir });
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  require(path.join(ROOT, 'examples', program));
}
// Given CDK_OUTDIR, each CDK app would synthesize once more at the end.
process.removeAllListeners('beforeExit');
