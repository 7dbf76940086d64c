import { parseArgs } from 'util';
import { FORMATS } from './formats';
import { judge, policyOf } from './report';
import { show } from '../common/problems';
import { readBothHalves } from '../sources/halves';

/** `keelson check`. Returns the exit code. */
export function checkCommand(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      format: { type: 'string' },
      namespace: { type: 'string', short: 'n' },
      'kubernetes-version': { type: 'string' },
      fargate: { type: 'boolean' },
      'inert-kind': { type: 'string', multiple: true },
      cluster: { type: 'string' },
      'fail-on': { type: 'string' },
      acknowledge: { type: 'string', multiple: true },
    },
  });
  const format = FORMATS.get(values.format ?? 'text');
  if (!format) throw new Error(`there is no format ${show(values.format)}; use one of ${[...FORMATS.keys()].join(', ')}`);
  const policy = policyOf(
    values['fail-on'],
    values.acknowledge?.map((given) => {
      const [id, ...reason] = given.split('=');
      return [id, reason.join('=')] as const;
    }),
  );

  const options = {
    namespace: values.namespace,
    kubernetesVersion: values['kubernetes-version'],
    fargate: values.fargate,
    inertKinds: values['inert-kind'],
  };
  const report = judge(readBothHalves(positionals, options, values.cluster), policy);
  console.log(format(report));
  return report.failed ? 1 : 0;
}
