import { groupOf, kindSet } from './kinds';

/** The stages of a repository, in the order in which they are applied. */
export const STAGES = ['base', 'controllers', 'config', 'policy', 'apps'] as const;
export type StageName = (typeof STAGES)[number];

/** How Argo CD is told an object's stage. */
export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
/** An object's own wave orders it within its stage, so stages are this far apart. */
const WAVES_PER_STAGE = 1000;

/** The wave of an object that has none of its own. */
export function waveOfStage(stage: StageName): number {
  return (STAGES.indexOf(stage) + 1) * WAVES_PER_STAGE;
}

/** What an object's own annotation adds to that. */
export function ownWave(annotation: string | undefined): number {
  const reach = WAVES_PER_STAGE / 2 - 1;
  return Math.max(-reach, Math.min(reach, Number.parseInt(annotation ?? '') || 0));
}

// These tables are a stored format. A kind that moved to another stage would be pruned from the one that it left.
const BASE = kindSet({
  '': 'Namespace ServiceAccount ResourceQuota LimitRange ConfigMap Secret',
  'admissionregistration.k8s.io':
    'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding',
  'apiextensions.k8s.io': 'CustomResourceDefinition',
  'networking.k8s.io': 'IngressClass',
  'node.k8s.io': 'RuntimeClass',
  'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding Role RoleBinding',
  'scheduling.k8s.io': 'PriorityClass',
  'storage.k8s.io': 'StorageClass VolumeAttributesClass',
});
const CONFIG = kindSet({
  'cert-manager.io': 'ClusterIssuer',
  'config.gatekeeper.sh': 'Config',
  'core.cnrm.cloud.google.com': 'ConfigConnector ConfigConnectorContext',
  'eks.amazonaws.com': 'IngressClassParams',
  'elbv2.k8s.aws': 'IngressClassParams',
  'external-secrets.io': 'ClusterSecretStore',
  'keda.sh': 'ClusterTriggerAuthentication',
  'templates.gatekeeper.sh': 'ConstraintTemplate',
});

/** The stage of an object that nobody moved. It depends on the kind alone, never on other objects. */
export function defaultStage(kind: string): StageName {
  const group = groupOf(kind);
  if (BASE.has(kind)) return 'base';
  if (group === 'helm.toolkit.fluxcd.io' || group === 'source.toolkit.fluxcd.io') return 'controllers';
  if (CONFIG.has(kind)) return 'config';
  return group === 'constraints.gatekeeper.sh' ? 'policy' : 'apps';
}

/** Whether both stages are known and the first is applied after the second. */
export function isLater(stage: StageName | undefined, than: StageName | undefined): boolean {
  return stage !== undefined && than !== undefined && STAGES.indexOf(stage) > STAGES.indexOf(than);
}
