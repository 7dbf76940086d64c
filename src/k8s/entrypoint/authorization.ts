import * as kplus from 'cdk8s-plus-28';
import { AuthorizationOptions } from './authorization-props';
import { boolean } from '../../common/formats';
import { Format, Problems } from '../../common/problems';
import { IIngressGateway, IMeshFoundation } from '../mesh/mesh';

const PRINCIPAL = /^([a-z0-9._-]+|\*)\/ns\/([a-z0-9-]+)\/(?:sa\/[a-z0-9.-]+|sa\/[a-z0-9.-]*\*|\*)$/;

/** Istio adds the scheme itself, so a principal that already has it never matches. */
const withoutScheme = (principal: string): string => principal.replace(/^spiffe:\/\//, '');

/** Istio reads `cluster.local` as the mesh's own trust domain only in a principal that has all five parts. */
export function asIstioMatches(given: string, mesh: IMeshFoundation): string {
  const bare = withoutScheme(given);
  return mesh.trustDomain === 'cluster.local' ? bare : bare.replace(/^([^/]+\/ns\/[^/]+)\/\*$/, '$1/sa/*');
}

export const principal: Format = (value) => {
  // Istio reads "*" as a wildcard at one end only.
  const legal = typeof value === 'string' && PRINCIPAL.test(withoutScheme(value)) && value.split('*').length <= 2;
  return legal
    ? undefined
    : 'could never match a caller; write <trust domain>/ns/<namespace>/sa/<service account>, with at most one "*", at either end';
};

export function checkAuthorization(problems: Problems, options: AuthorizationOptions): void {
  const { enabled, allowFromGateway, extraPrincipals } = options;
  problems.check('authorizationPolicy.enabled', enabled, boolean);
  problems.check('authorizationPolicy.allowFromGateway', allowFromGateway, boolean);
  problems.checkEach('authorizationPolicy.extraPrincipals', extraPrincipals, principal);
  if (enabled === false) {
    problems.ignored(
      { 'authorizationPolicy.allowFromGateway': allowFromGateway, 'authorizationPolicy.extraPrincipals': extraPrincipals },
      'authorizationPolicy.enabled is false',
    );
  } else if (allowFromGateway === false && !extraPrincipals?.length) {
    problems.add(
      'authorizationPolicy admits nobody; allow the gateway, or for a Service that only the mesh calls use InMeshEntrypoint instead',
    );
  }
}

export function principalOf(mesh: IMeshFoundation, account: Pick<IIngressGateway, 'namespace' | 'serviceAccountName'>): string {
  return `${mesh.trustDomain}/ns/${account.namespace}/sa/${account.serviceAccountName}`;
}

export function namespaceOfPrincipal(caller: string): string {
  return PRINCIPAL.exec(caller)![2];
}

/** Someone inside the mesh who calls the backends directly. */
export interface Caller {
  readonly namespace: string;
  readonly serviceAccountName: string;
  /** Absent for a bare service account, whose pods are unknown. */
  readonly workload?: kplus.AbstractPod;
}

/** Reads the identity of a workload or a service account. A user or a group has none in the mesh. */
export function callerOf(subject: kplus.ISubject): Caller | undefined {
  // As a subject, a workload omits its namespace, and throws unless it mounts a token, which the mesh does not need.
  if (typeof (subject as kplus.AbstractPod)?.toPodSelectorConfig === 'function' && 'podMetadata' in subject) {
    const workload = subject as kplus.AbstractPod;
    return {
      namespace: workload.metadata.namespace ?? 'default',
      serviceAccountName: workload.serviceAccount?.name ?? 'default',
      workload,
    };
  }
  const account = subject?.toSubjectConfiguration?.();
  return account?.kind === 'ServiceAccount' ? { namespace: account.namespace ?? 'default', serviceAccountName: account.name } : undefined;
}

/** @param prop where other callers are listed */
export const aCaller =
  (prop: string): Format =>
  (subject) =>
    callerOf(subject) ? undefined : `is not a cdk8s-plus workload or service account; list its principal in ${prop}`;
