import { judge, object } from './rules/judge';
import { RULES } from '../../src/checks/rules';

const inShop = (apiVersion: string, kind: string, name: string, fields: object) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop' },
  ...fields,
});
const namespace = (labels: object = {}) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels } });
const RESTRICTED = namespace({ 'pod-security.kubernetes.io/enforce': 'restricted' });
const CONTEXT = { allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: { drop: ['ALL'] } };
const web = (container: object = {}) =>
  inShop('apps/v1', 'Deployment', 'web', {
    spec: {
      selector: { matchLabels: { app: 'web' } },
      template: {
        metadata: { labels: { app: 'web' } },
        spec: { containers: [{ name: 'web', image: 'web:1.2.3', securityContext: CONTEXT, ...container }] },
      },
    },
  });

const SECCOMP = { spec: { securityContext: { '+(seccompProfile)': { type: 'RuntimeDefault' } } } };
const rule = (patch: object, more: object = {}) => ({
  spec: { rules: [{ name: 'a', match: { any: [{ resources: { kinds: ['Pod'] } }] }, mutate: { patchStrategicMerge: patch }, ...more }] },
});
const kyverno = (patch: object, more?: object) => ({ ...object('kyverno.io/v1', 'ClusterPolicy', 'fill'), ...rule(patch, more) });
const ofKind = (kind: string) => ({ match: { resources: { kinds: [kind] } } });
const assign = (match: object = {}) => ({
  ...object('mutations.gatekeeper.sh/v1', 'Assign', 'fill'),
  spec: { applyTo: [{ kinds: ['Pod'] }], match, location: 'spec.securityContext.seccompProfile.type' },
});
const cel = (resource: string) => ({
  ...object('policies.kyverno.io/v1alpha1', 'MutatingPolicy', 'fill'),
  spec: {
    matchConstraints: { resourceRules: [{ resources: [resource] }] },
    mutations: [{ jsonPatch: { expression: '[JSONPatch{op: "add", path: "/spec/securityContext/seccompProfile"}]' } }],
  },
});

const verdicts = (id: string, objects: object[]) =>
  judge(
    RULES.filter((one) => one.id === id),
    objects,
  ).ids;

test.each<[string, object, boolean]>([
  ['a ClusterPolicy', kyverno(SECCOMP), true],
  ['a ClusterPolicy for Deployments', kyverno(SECCOMP, ofKind('apps/v1/Deployment')), true],
  ['a Policy of the namespace', inShop('kyverno.io/v1', 'Policy', 'fill', rule(SECCOMP)), true],
  ['an Assign', assign({ namespaces: ['sh*'] }), true],
  ['a policy in CEL', cel('pods'), true],
  ['a MutatingAdmissionPolicy', { ...cel('*'), apiVersion: 'admissionregistration.k8s.io/v1', kind: 'MutatingAdmissionPolicy' }, true],
  ['a policy for another field', kyverno({ metadata: { labels: { team: 'a' } } }), false],
  ['a policy for another kind', kyverno(SECCOMP, ofKind('Service')), false],
  ['a policy in CEL for another kind', cel('services'), false],
  ['a policy that excludes the namespace', kyverno(SECCOMP, { exclude: { any: [{ resources: { namespaces: ['shop'] } }] } }), false],
  [
    'a Policy of another namespace',
    { ...object('kyverno.io/v1', 'Policy', 'a'), ...rule(SECCOMP), metadata: { name: 'a', namespace: 'b' } },
    false,
  ],
  ['a policy that only validates', kyverno({}, { mutate: undefined, validate: { pattern: SECCOMP } }), false],
  ['an Assign for other namespaces', assign({ namespaces: ['billing'] }), false],
  ['an Assign that excludes the namespace', assign({ excludedNamespaces: ['shop'] }), false],
  ['a policy whose fields have other types', { ...assign(), spec: { applyTo: 7, match: 'x', location: [] } }, false],
])('a missing seccomp profile beside %s', (_, policy, isUnknown) => {
  expect(verdicts('pod-security', [RESTRICTED, web(), policy])).toEqual([isUnknown ? 'pod-security?' : 'pod-security']);
});

test('what the policy does not name is still an error', () => {
  const privileged = web({ securityContext: { ...CONTEXT, privileged: true } });
  expect(verdicts('pod-security', [RESTRICTED, privileged, assign()])).toEqual(['pod-security']);
});

test.each<[string, object[], object]>([
  [
    'resource-quota',
    [web(), inShop('v1', 'ResourceQuota', 'all', { spec: { hard: { 'requests.cpu': '1' } } })],
    kyverno({ spec: { containers: [{ '(name)': '*', resources: { requests: { '+(cpu)': '100m' } } }] } }),
  ],
  ['mutable-image-tag', [web({ image: 'web:latest' })], kyverno({}, { mutate: undefined, verifyImages: [{}] })],
  [
    'service-selector',
    [web(), inShop('v1', 'Service', 'web', { spec: { selector: { team: 'a' }, ports: [{ port: 80 }] } })],
    kyverno({ metadata: { labels: { team: 'a' } } }),
  ],
  [
    'workload-without-sidecar',
    [web(), inShop('security.istio.io/v1', 'AuthorizationPolicy', 'web', { spec: { selector: { matchLabels: { app: 'web' } } } })],
    kyverno({ metadata: { labels: { 'istio-injection': 'enabled' } } }, ofKind('Namespace')),
  ],
  [
    'invalid-spec',
    [web({ image: undefined })],
    kyverno({ spec: { template: { spec: { containers: [{ image: 'a:1' }] } } } }, ofKind('Deployment')),
  ],
  [
    'missing-field',
    [inShop('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', { spec: { scaleTargetRef: { kind: 'Deployment', name: 'web' } } })],
    kyverno({ spec: { '+(maxReplicas)': 5 } }, ofKind('HorizontalPodAutoscaler')),
  ],
])('%s is unknown where a policy may fill the field in', (id, objects, policy) => {
  expect(verdicts(id, [namespace(), ...objects, kyverno(SECCOMP)])).toEqual([id]);
  expect(verdicts(id, [namespace(), ...objects, policy])).toEqual([`${id}?`]);
});
