import * as fc from 'fast-check';
import * as k8s from '../../src/k8s';
import { fit } from '../../src/manifest/shapes/shape';
import { readInput } from '../../src/sources/input';
import { fileOf, reportOn, streamOf } from '../cli/run';
import { addObject, errorOf, findingIds, meshedApp, synth } from '../helpers';

const gateway = (hosts: unknown) =>
  ['networking.istio.io/v1', 'Gateway', { servers: [{ hosts, port: { number: 80, name: 'http', protocol: 'HTTP' } }] }] as const;
const pod = (env: unknown) => ['v1', 'Pod', { containers: [{ name: 'a', image: 'a:1', env }] }] as const;

function appWith([apiVersion, kind, spec]: readonly [string, string, object]) {
  const { app, chart } = meshedApp();
  return { app, object: addObject(chart, apiVersion, kind, 'a', { namespace: 'production', spec }) };
}

test.each([
  [gateway('a'), 'spec.servers[0].hosts is text, not a list'],
  [pod([{ name: 'A', value: 1 }]), 'spec.containers[0].env[0].value is a number, not text'],
  [pod({ A: 'b' }), 'spec.containers[0].env is a map, not a list'],
])('synth and the command line refuse %j alike', (type, problem) => {
  const { app, object } = appWith(type);
  expect(findingIds(app)).toEqual(['wrong-type']);
  expect(errorOf(() => app.synth())).toContain(`[${object.node.path}] ${type[1]} production/a has a field of the wrong type: ${problem}`);
  expect(errorOf(() => readInput([fileOf(streamOf([object.toJson()]))], {}))).toContain(problem);
});

test('an acknowledged field of the wrong type is written as it is, and the command line then reads it too', () => {
  const { app, object } = appWith(pod([{ name: 'A', value: 1 }]));
  k8s.Findings.of(object).acknowledge('wrong-type', 'a patch in the cluster quotes it');
  expect(synth(app).get('Pod').spec.containers[0].env).toEqual([{ name: 'A', value: 1 }]);
  expect(reportOn(app.outdir).failed).toBe(false);
});

test('a variable that Flux fills in may stand for any type', () => {
  const { app } = appWith(['v1', 'Service', { ports: [{ port: '${PORT}' }] }]);
  expect(synth(app).get('Service').spec.ports).toEqual([{ port: '${PORT}' }]);
});

test('what has been fitted fits, and what was given is not changed', () => {
  const shape = { a: ['text'], b: { '*': 'integer' }, c: [{ a: 'flag', b: 'port' }] } as const;
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 1, 1.5, 'x', true),
      fc.array(tie('value')),
      fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('value')),
    ),
  }));
  fc.assert(
    fc.property(fc.record({ a: value, b: value, c: value }), (data) => {
      const before = JSON.stringify(data);
      const fitted = fit(data, shape).value;
      expect(fit(fitted, shape)).toEqual({ value: fitted, misfits: [] });
      expect(JSON.stringify(data)).toBe(before);
    }),
    { seed: 20_264, numRuns: 500 },
  );
});
