import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { AllowedCaller, asIstioMatches, principalInMesh } from './authorization';
import { podSelectorOf } from './backend';
import { emitLazily, warn } from '../core';
import { IMeshFoundation } from '../mesh-contract/mesh';
import { whenDeniedByDefault } from '../namespace/default-deny';

/** The entrypoint that is called. */
export interface Callee {
  readonly scope: Construct;
  readonly mesh: IMeshFoundation;
  readonly metadata: { name: string; namespace: string };
  /** The rules by which a caller reaches its backends. Asked at synth. */
  egress(): kplus.k8s.NetworkPolicyEgressRule[];
}

/** Those inside the mesh who may call an entrypoint's backends directly. */
export class Callers {
  public readonly principals: Set<string>;

  constructor(
    private readonly callee: Callee,
    extraPrincipals: readonly string[] | undefined,
  ) {
    this.principals = new Set(extraPrincipals?.map((given) => asIstioMatches(given, callee.mesh)));
  }

  public add(caller: AllowedCaller): void {
    const { scope, mesh } = this.callee;
    const { namespace, serviceAccountName, workload } = caller;
    this.principals.add(principalInMesh(mesh, caller));
    if (workload && serviceAccountName === 'default') {
      warn(
        scope,
        'default-service-account',
        `[${workload.node.path}] has no service account, so allowing it allows every such pod in ${namespace}; give it one`,
      );
    }
    whenDeniedByDefault(scope, namespace, () => this.letOut(caller));
  }

  /** A namespace that denies by default also stops the caller's packets from leaving. */
  private letOut({ namespace, serviceAccountName, workload }: AllowedCaller): void {
    const { scope, metadata: called, egress } = this.callee;
    if (!workload) {
      warn(
        scope,
        'caller-egress-denied',
        `${namespace} denies egress by default, and the pods of the service account ${serviceAccountName} are unknown; pass the workload to allowFrom, or give them a NetworkPolicy and acknowledge this`,
      );
      return;
    }
    const from = `${workload.kind.toLowerCase()}.${workload.name}`;
    const id = `Egress:${namespace}.${from}`;
    if (scope.node.tryFindChild(id)) return;
    const metadata = { name: `${called.namespace}.${called.name}.from.${from}`, namespace };
    emitLazily(scope, id, { ...kplus.k8s.KubeNetworkPolicy.GVK, metadata }, () =>
      kplus.k8s.KubeNetworkPolicy.manifest({ spec: { podSelector: podSelectorOf(workload), policyTypes: ['Egress'], egress: egress() } }),
    );
  }
}
