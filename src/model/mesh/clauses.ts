// The rules of AuthorizationPolicies, indexed by caller. Without that, a Service with n callers would cost n² to judge.
import { allConditions, Condition, conditionsOf, needsHttp, PRINCIPAL, RuleConditions } from './conditions';
import { dataPlaneOf } from './data-plane';
import { Account, accountKey, accountNamedBy, Caller } from './principal';
import { isActionOfZtunnel, ruleAtZtunnel } from './ztunnel';
import { append, groupBy } from '../../common/objects';
import { AUTHORIZATION_POLICY } from '../../manifest/kinds';
import { ResourceOf } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { derived } from '../derived';
import { Workload } from '../workloads';

export type AuthorizationPolicy = ResourceOf<typeof AUTHORIZATION_POLICY>;

export const DRY_RUN = 'istio.io/dry-run';

export function isEnforced({ annotations }: AuthorizationPolicy): boolean {
  return annotations[DRY_RUN] !== 'true';
}

export function actionOf({ spec }: AuthorizationPolicy): string {
  return spec.action ?? 'ALLOW';
}

export const rulesOf = derived((_, policy: AuthorizationPolicy): readonly RuleConditions[] =>
  (policy.spec.rules ?? []).map((rule) => conditionsOf(rule, policy.namespace)),
);

/** What applies a policy. Sidecars, gateways and waypoints are all Envoy. */
export type Enforcer = 'Envoy' | 'ztunnel';

export function enforcerOf(snapshot: Snapshot, workload: Workload): Enforcer {
  return dataPlaneOf(snapshot, workload).mode === 'ambient' ? 'ztunnel' : 'Envoy';
}

export function isEnforcedBy(enforcer: Enforcer, policy: AuthorizationPolicy): boolean {
  return isEnforced(policy) && (enforcer === 'Envoy' || isActionOfZtunnel(actionOf(policy)));
}

export function rulesAt(snapshot: Snapshot, enforcer: Enforcer, policy: AuthorizationPolicy): readonly RuleConditions[] {
  const rules = rulesOf(snapshot, policy);
  return enforcer === 'Envoy' ? rules : rules.flatMap((rule) => ruleAtZtunnel(rule, actionOf(policy)) ?? []);
}

/** A rule, narrowed to one of its sources. */
export interface Clause {
  readonly policy: AuthorizationPolicy;
  /** Those of the source and of `when`. */
  readonly conditions: readonly Condition[];
  readonly operations: RuleConditions['operations'];
  /** Whether any part of the whole rule can be tested only on HTTP. */
  readonly needsHttp: boolean;
}

/** The enforced policies of one group that have one action. */
export class Clauses {
  private readonly byAccount = new Map<string, Clause[]>();
  private readonly forAnyone: Clause[] = [];
  private readonly named = new Map<string, Account>();

  constructor(
    public readonly policies: readonly AuthorizationPolicy[],
    rulesIn: (policy: AuthorizationPolicy) => readonly RuleConditions[],
  ) {
    for (const policy of policies) {
      for (const rule of rulesIn(policy)) this.add(policy, rule);
    }
  }

  /** The accounts that the policies list one by one. */
  public get accounts(): Account[] {
    return [...this.named.values()];
  }

  /** Those that could match a caller. */
  public for(caller: Caller): readonly Clause[] {
    if (caller === 'anonymous') return this.forAnyone;
    const named = caller === 'unknown' ? [...this.byAccount.values()].flat() : this.byAccount.get(accountKey(caller));
    return [...(named ?? []), ...this.forAnyone];
  }

  private add(policy: AuthorizationPolicy, rule: RuleConditions): void {
    const base = { policy, operations: rule.operations, needsHttp: allConditions(rule).some(needsHttp) };
    for (const source of rule.sources) {
      const listed = source.find(({ attribute, values }) => attribute === PRINCIPAL && values.length > 0);
      const others = [...source.filter((condition) => condition !== listed), ...rule.when];
      if (!listed) this.forAnyone.push({ conditions: others, ...base });

      for (const principal of listed?.values ?? []) {
        const clause = { conditions: [{ attribute: PRINCIPAL, values: [principal], notValues: [] }, ...others], ...base };
        const account = accountNamedBy(principal);
        if (account) this.addFor(account, clause);
        else this.forAnyone.push(clause);
      }
    }
  }

  private addFor(account: Account, clause: Clause): void {
    append(this.byAccount, accountKey(account), clause);
    this.named.set(accountKey(account), account);
  }
}

/** By action. */
export const clausesOf = derived((snapshot, group: readonly AuthorizationPolicy[], enforcer: Enforcer): ReadonlyMap<string, Clauses> => {
  const enforced = group.filter((policy) => isEnforcedBy(enforcer, policy));
  const rulesIn = (policy: AuthorizationPolicy) => rulesAt(snapshot, enforcer, policy);
  return new Map(Array.from(groupBy(enforced, actionOf), ([action, policies]) => [action, new Clauses(policies, rulesIn)]));
});
