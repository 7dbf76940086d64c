import * as yaml from 'js-yaml';
import { describeBreaches, evaluate, Level, minorOf } from '../../../src/checks/pod-security/evaluate';
import { readTree } from '../../helpers';
import { snapshotOf } from '../../snapshot';

const FIXTURES = process.env.KEELSON_POD_SECURITY;
if (!FIXTURES) process.stderr.write("SKIPPED upstream's Pod Security fixtures\n  KEELSON_POD_SECURITY does not name their folder\n");

(FIXTURES ? test : test.skip)("agrees with every one of upstream's fixtures", () => {
  const fixtures = Object.entries(readTree(FIXTURES!)).filter(([file]) => file.endsWith('.yaml'));
  const wrong = fixtures.filter(([file, text]) => {
    const [level, version, outcome] = file.split('/');
    const { metadata, spec } = yaml.load(text) as any;
    return (evaluate({ annotations: metadata.annotations, spec }, level as Level, minorOf(version)!).length === 0) !== (outcome === 'pass');
  });
  expect(fixtures.length).toBeGreaterThan(0);
  expect(wrong.map(([file]) => file)).toEqual([]);
});

const HARDENED = {
  allowPrivilegeEscalation: false,
  runAsNonRoot: true,
  capabilities: { drop: ['ALL'] },
  seccompProfile: { type: 'RuntimeDefault' },
};
const pod = (spec: object, context: object = {}, container: object = {}) => ({
  spec: { ...spec, containers: [{ name: 'web', securityContext: { ...HARDENED, ...context }, ...container }] },
});
const sysctl = (name: string) => pod({ securityContext: { sysctls: [{ name }] } });

test.each([
  ['a keepalive sysctl', 'baseline', 29, sysctl('net.ipv4.tcp_keepalive_time'), true],
  ['container_engine_t', 'baseline', 31, pod({}, { seLinuxOptions: { type: 'container_engine_t' } }), true],
  ['a buffer sysctl', 'restricted', 32, sysctl('net.ipv4.tcp_rmem'), true],
  ['a probe of another host', 'baseline', 34, pod({}, {}, { startupProbe: { tcpSocket: { host: 'db' } } }), false],
  ['root in a user namespace', 'restricted', 35, pod({ hostUsers: false }, { runAsUser: 0, runAsNonRoot: false }), true],
  ['an unmasked /proc in a user namespace', 'baseline', 35, pod({ hostUsers: false }, { procMount: 'Unmasked' }), true],
  ['tcp_notsent_lowat', 'baseline', 37, sysctl('net.ipv4.tcp_notsent_lowat'), true],
] as const)('the verdict on %s under %s changes in 1.%d', (_, level, minor, given, admitted) => {
  expect([minor - 1, minor, Infinity].map((at) => evaluate(given, level, at).length === 0)).toEqual([!admitted, admitted, admitted]);
});

test('restricted never admits an unmasked /proc', () => {
  expect(evaluate(pod({ hostUsers: false }, { procMount: 'Unmasked' }), 'restricted', Infinity)).toHaveLength(1);
});

test('names every breach, by container', () => {
  expect(describeBreaches(evaluate(pod({ hostPID: true }, { privileged: true, capabilities: { add: ['NET_RAW'] } }), 'baseline', 34))).toBe(
    'the pod sets hostPID; container web is privileged, adds the capability NET_RAW',
  );
});

test('null is the same as absent', () => {
  const spec = {
    securityContext: null,
    volumes: [{ name: 'a', hostPath: null }],
    initContainers: null,
    containers: [null, { name: 'a', securityContext: null, ports: null }],
  };
  expect(
    evaluate(snapshotOf([{ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'web' }, spec }]).ofKind('Pod')[0], 'baseline', 34),
  ).toEqual([]);
});
