import { createHash } from 'crypto';
import { ConstraintTemplate } from '#imports/templates.gatekeeper.sh';
import { Construct } from 'constructs';
import { toRego } from './rego';
import { Evidence } from '../checks/guardrail/evidence';
import { Policy } from '../checks/guardrail/rule';
import { emit, emitLazily } from '../k8s/core';

const ACTIONS = { deny: 'deny', warn: 'warn', audit: 'dryrun' };

/** From empty, neither kind exists when Argo CD plans the sync. This holds even under an Application that Keelson did not write. */
const annotations = { 'argocd.argoproj.io/sync-options': 'SkipDryRunOnMissingResource=true' };

export function addConstraint(scope: Construct, policy: Policy, evidence: Evidence | undefined): void {
  const kind = constraintKind(policy.name);
  const name = kind.toLowerCase();
  emit(
    scope,
    'Template',
    ConstraintTemplate.manifest({
      metadata: { name, annotations },
      spec: {
        crd: { spec: { names: { kind }, validation: { legacySchema: false, openApiv3Schema: { type: 'object' } } } },
        targets: [{ target: 'admission.k8s.gatekeeper.sh', rego: toRego(name, policy.check, policy.message, evidence) }],
      },
    }),
  );
  emitLazily(
    scope,
    'Constraint',
    { apiVersion: 'constraints.gatekeeper.sh/v1beta1', kind, metadata: { name: policy.name, annotations } },
    () => {
      const { namespaces, excluded } = policy.reach();
      const kinds = policy.kinds.map((guarded) => ({ apiGroups: [guarded.apiGroup], kinds: [guarded.kind] }));
      return {
        spec: { enforcementAction: ACTIONS[policy.action], match: { kinds, [excluded ? 'excludedNamespaces' : 'namespaces']: namespaces } },
      };
    },
  );
}

/**
 * A template's name is its kind in lower case, so `a-b` and `ab` would share one but for the digest. With "List" added,
 * a kind must fit in 63 characters.
 */
function constraintKind(name: string): string {
  const words = name.replace(/(?:^|-)(.)/g, (_, initial: string) => initial.toUpperCase());
  return `Keelson${words.slice(0, 40)}${createHash('sha256').update(name).digest('hex').slice(0, 10)}`;
}
