import * as kplus from 'cdk8s-plus-28';
import { AuthorizationOptions } from './authorization-props';
import { podSelectorOf } from './backend';
import { boolean } from '../../common/formats';
import { dnsLabel } from '../../common/names';
import { Format, Problems } from '../../common/problems';
import {
  hasTwoWildcards,
  inFiveParts,
  LOCAL_TRUST_DOMAIN,
  parsePrincipal,
  principalRemedy,
  principalText,
  withoutScheme,
} from '../../model/mesh/principal';
import { IIngressGateway, IMeshFoundation } from '../mesh-contract/mesh';

/** Istio adds the scheme itself, and reads `cluster.local` as another trust domain only in a principal that has all five parts. */
export function asIstioMatches(given: string, mesh: IMeshFoundation): string {
  const bare = withoutScheme(given);
  return mesh.trustDomain === LOCAL_TRUST_DOMAIN ? bare : inFiveParts(bare);
}

/** Beyond what any policy needs, the namespace must be spelt out, since a NetworkPolicy admits it too. */
function isUsablePrincipal(text: string): boolean {
  const isWellFormed = /^[a-z0-9._*/-]+$/.test(text) && principalRemedy(text, undefined) === undefined && !hasTwoWildcards(text);
  return isWellFormed && dnsLabel(parsePrincipal(text)?.namespace) === undefined;
}

export const principal: Format = (value) =>
  typeof value === 'string' && isUsablePrincipal(withoutScheme(value))
    ? undefined
    : 'could never match a caller; write <trust domain>/ns/<namespace>/sa/<service account>, with at most one "*", at either end';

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

export function principalInMesh(mesh: IMeshFoundation, account: Pick<IIngressGateway, 'namespace' | 'serviceAccountName'>): string {
  return principalText(mesh.trustDomain, { namespace: account.namespace, serviceAccount: account.serviceAccountName });
}

export function namespaceOfPrincipal(caller: string): string {
  return parsePrincipal(caller)!.namespace;
}

/** Someone inside the mesh who calls the backends directly. Call its functions only at synth. */
export interface AllowedCaller {
  readonly namespace: string;
  /** Absent for a bare service account, whose pods are unknown. */
  readonly workload?: CallingWorkload;
  serviceAccountName(): string;
}

export interface CallingWorkload {
  /** Of its construct. */
  readonly path: string;
  readonly name: string;
  /** Names it in the names of policies. */
  readonly label: string;
  /** Such as `Deployment`. Absent if the workload is not found, which is an error of its own. */
  kind(): string | undefined;
  selector(): kplus.k8s.LabelSelector;
}

/** Reads the identity of a workload or a service account. A user or a group has none in the mesh. */
export function callerOf(subject: kplus.ISubject): AllowedCaller | undefined {
  const ofMeshedWorkload = (subject as { _caller?: AllowedCaller })?._caller;
  if (ofMeshedWorkload) return ofMeshedWorkload;
  // As a subject, a workload omits its namespace, and throws unless it mounts a token, which the mesh does not need.
  if (typeof (subject as kplus.AbstractPod)?.toPodSelectorConfig === 'function' && 'podMetadata' in subject) {
    return callerOfPods(subject as kplus.AbstractPod);
  }
  const account = subject?.toSubjectConfiguration?.();
  if (account?.kind !== 'ServiceAccount') return undefined;
  return { namespace: account.namespace ?? 'default', serviceAccountName: () => account.name };
}

function callerOfPods(pods: kplus.AbstractPod): AllowedCaller {
  const { name, kind } = pods;
  return {
    namespace: pods.metadata.namespace ?? 'default',
    serviceAccountName: () => pods.serviceAccount?.name ?? 'default',
    workload: { path: pods.node.path, name, label: `${kind.toLowerCase()}.${name}`, kind: () => kind, selector: () => podSelectorOf(pods) },
  };
}

/** @param prop where other callers are listed */
export const aCaller =
  (prop: string): Format =>
  (subject) =>
    callerOf(subject) ? undefined : `is not a MeshedWorkload, or a cdk8s-plus workload or service account; list its principal in ${prop}`;
