// What the mesh lab cannot record about calls between pods: NetworkPolicies, and what is out of sight.
import { object, pods, site } from './site';
import { explain } from '../../src/analysis/explain';
import { originText } from '../../src/manifest/origin';
import { parseAddress } from '../../src/model/request';
import { workloadsIn } from '../../src/model/workloads';

const CALLER = [object('Namespace', 'jobs', {}, { labels: { 'istio-injection': 'enabled' } }), pods('jobs/report', { app: 'report' })];
const inNamespace = (name: string) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } });
const TO_DNS = { ports: [{ port: 53, protocol: 'UDP' }] };
const TO_ISTIOD = { ports: [{ port: 15012 }] };
const letOutOnly = (...egress: object[]) => object('NetworkPolicy', 'jobs/out', { podSelector: {}, policyTypes: ['Egress'], egress });
const letOut = (rule: object) => letOutOnly(rule, TO_DNS, TO_ISTIOD);
const letIn = (rule: object) => object('NetworkPolicy', 'app/in', { podSelector: {}, ingress: [rule] });
const service = (more: object) =>
  object('Service', 'app/web', { selector: { app: 'web' }, ports: [{ port: 80, targetPort: 9090 }], ...more });

test.each<[string, string, Parameters<typeof site>, string]>([
  ['no policy', 'http://web.app/', [], 'reached app/web'],
  [
    'both ends allow it',
    'http://web.app.svc/',
    [letOut({ to: [inNamespace('app')] }), letIn({ from: [inNamespace('jobs')] })],
    'reached app/web',
  ],
  ["the caller is let out to the Service's port", 'http://web.app/', [letOut({ ports: [{ port: 80 }] })], 'denied jobs/out'],
  ['the caller cannot reach DNS', 'http://web.app/', [letOutOnly({ to: [inNamespace('app')] }, TO_ISTIOD)], 'denied jobs/out'],
  ['its sidecar cannot reach istiod', 'http://web.app/', [letOutOnly({ to: [inNamespace('app')] }, TO_DNS)], 'denied jobs/out'],
  ['the callee admits only its own namespace', 'tcp://web.app:80', [letIn({ from: [{ podSelector: {} }] })], 'denied app/in'],
  [
    'the callee admits a range of addresses',
    'tcp://web.app:80',
    [letIn({ from: [{ ipBlock: { cidr: '10.0.0.0/8' } }] })],
    'unknown app/in',
  ],
  ['a short name from another namespace', 'http://web/', [], 'denied jobs/report'],
  ['a Service in a namespace out of sight', 'http://web.other.svc/', [], 'unknown jobs/report'],
  ['a host on the internet', 'https://example.com/', [], 'reached jobs/report'],
  ["the container's port", 'http://web.app:9090/', [], 'denied app/web'],
  ["the container's port of a headless Service", 'http://web.app:9090/', [service({ clusterIP: 'None' })], 'unknown app/web'],
  [
    'a Sidecar that limits egress',
    'http://web.app/',
    [object('Sidecar', 'jobs/s', { egress: [{ hosts: ['./*'] }] })],
    'unknown jobs/report',
  ],
  ['a call to the gateway with no such host', 'http://gw.edge/', [], 'unknown edge/gw'],
])('%s', (_, url, changes, expected) => {
  const snapshot = site(...CALLER, ...changes);
  const { outcome, decidedBy } = explain(snapshot, { ...parseAddress(url)!, method: 'GET', headers: {} }, workloadsIn(snapshot, 'jobs')[0]);
  expect(`${outcome} ${originText(decidedBy.by[0].origin)}`).toBe(expected);
});

test.each([
  ['a token would help', { from: [{ source: { notRequestPrincipals: ['*'] } }] }, 'is refused without a token (403)'],
  ['none would', { to: [{ operation: { methods: ['GET'] } }] }, 'is refused'],
])('a refusal where %s says so', (_, rule, ending) => {
  const snapshot = site(...CALLER, object('AuthorizationPolicy', 'app/deny', { action: 'DENY', rules: [rule] }));
  const request = { ...parseAddress('http://web.app/')!, method: 'GET', headers: {} };
  expect(explain(snapshot, request, workloadsIn(snapshot, 'jobs')[0]).decidedBy.text.slice(-ending.length)).toBe(ending);
});
