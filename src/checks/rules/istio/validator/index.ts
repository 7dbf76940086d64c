// What Istio's validating webhook and the CEL rules of its CRDs refuse, in every version from 1.24 to 1.30.
import { ACCEPTED, Constraint, each, fields, format, Refusal, refuse } from './constraint';
import { destinationRule } from './destination-rule';
import { envoyFilter, telemetry } from './extensions';
import { gateway } from './gateway';
import { authorizationPolicy, peerAuthentication, requestAuthentication } from './security';
import { endpoint, serviceEntry } from './service-entry';
import { sidecar } from './sidecar';
import { isLabel } from './values';
import { virtualService } from './virtual-service';
import * as kinds from '../../../../manifest/kinds';
import { fieldOf, isKind, Resource } from '../../../../manifest/resource';
import { FieldPath } from '../../../../manifest/schema/flaw';
import { actionOf, DRY_RUN } from '../../../../model/mesh/clauses';
import { Rule } from '../../../rule';
import { holdsPlaceholder, MAY_BE_PATCHED } from '../../validation/inspection';

const CONSTRAINTS = new Map<string, Constraint<never>>([
  [kinds.GATEWAY, gateway],
  [kinds.VIRTUAL_SERVICE, virtualService],
  [kinds.DESTINATION_RULE, destinationRule],
  [kinds.SERVICE_ENTRY, serviceEntry],
  [kinds.WORKLOAD_ENTRY, endpoint],
  [kinds.SIDECAR, sidecar],
  [kinds.ENVOY_FILTER, envoyFilter],
  [kinds.TELEMETRY, telemetry],
  [kinds.AUTHORIZATION_POLICY, authorizationPolicy],
  [kinds.REQUEST_AUTHENTICATION, requestAuthentication],
  [kinds.PEER_AUTHENTICATION, peerAuthentication],
]);

function metadataRefusals(resource: Resource): readonly Refusal[] {
  if (resource.kind === kinds.GATEWAY && resource.name.includes('.') && !isLabel(resource.name)) {
    return refuse('a dot', 'use "-" instead', 'metadata', 'name');
  }
  if (resource.annotations[DRY_RUN] === undefined) return ACCEPTED;
  if (isKind(resource, kinds.AUTHORIZATION_POLICY) && ['ALLOW', 'DENY'].includes(actionOf(resource))) return ACCEPTED;
  return refuse(DRY_RUN, 'remove it, as only ALLOW and DENY policies have a dry run', 'metadata', 'annotations');
}

/** A rule for some pods cannot be exported beyond them. */
function exportRefusals(resource: Resource): readonly Refusal[] {
  if (!isKind(resource, kinds.DESTINATION_RULE) || !resource.spec.workloadSelector) return ACCEPTED;
  const own = format((scope: string) => scope === '.' || scope === resource.namespace, '"." where there is a workloadSelector');
  return fields<typeof resource>({ spec: fields({ exportTo: each(own) }) })(resource);
}

/** Whether anything at or below a field is yet to be replaced on the way to the cluster. */
function isFilledInLater({ manifest }: Resource, path: FieldPath): boolean {
  return holdsPlaceholder(path.reduce((data, step) => data?.[step], manifest));
}

export const istioRefuses: Rule = {
  id: 'istio-refuses',
  severity: 'error',
  summary: "Istio's objects pass its validating webhook and the rules of its CRDs.",
  consequence: 'Istio would refuse it',
  *check(snapshot) {
    for (const [kind, constraint] of CONSTRAINTS) {
      const ofSpec = fields<Resource>({ spec: constraint as Constraint<unknown> });
      for (const resource of snapshot.ofKind(kind)) {
        // Fields of the wrong type are reported already, and would seem to be missing here.
        if (resource.misfits.length > 0) continue;
        for (const { path, found, remedy } of [...metadataRefusals(resource), ...ofSpec(resource), ...exportRefusals(resource)]) {
          if (isFilledInLater(resource, path)) continue;
          const doubt = resource.mayBeChanged ? MAY_BE_PATCHED : undefined;
          yield { resource, doubt, problem: `has ${found} in ${fieldOf(resource, { path })}`, remedy };
        }
      }
    }
  },
};
