// From a role for a ServiceAccount to the pods that use it, and from those to AWS.
import { isKnownNamespace, namespaceDoubt, nearNamespace } from './namespaces';
import { POD_IDENTITY_AGENT } from '../../../common/cidr';
import { nearMatch } from '../../../common/near-match';
import { PodRoleBinding } from '../../../manifest/cloud';
import { AWAITED_ROLE } from '../../../manifest/intents';
import { NETWORK_POLICY } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { appliedByStack, templateDoubt } from '../../../model/cloud';
import { settingsOf } from '../../../model/environment';
import { accountKey } from '../../../model/mesh/principal';
import { mayLeaveFor } from '../../../model/outlets';
import { DeclaredRelease, releasesByNamespace } from '../../../model/releases';
import { blindSpot } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { containersOf, Workload, workloadsByAccount, workloadsIn } from '../../../model/workloads';
import { Rule } from '../../rule';

/** The accounts of EKS's add-ons, which are installed outside Git. */
const ADD_ON_ACCOUNT =
  /^(kube-system\/(aws-node|(ebs|efs|fsx|s3)-csi-.*)|amazon-cloudwatch\/cloudwatch-agent|opentelemetry-operator-system\/.*|amazon-network-flow-monitor\/.*)$/;

/** With one of these, an SDK calls something other than AWS's own addresses. */
const DETOUR = /^(https_proxy|all_proxy|aws_endpoint_url.*)$/i;

function podRoles(snapshot: Snapshot): readonly PodRoleBinding[] {
  return snapshot.facts.cloud?.podRoles ?? [];
}

/** A chart takes the name of an account from its values, or else makes one from its own name or the release's. */
function makesAccount({ name, chart, values }: DeclaredRelease, account: string): boolean {
  if (JSON.stringify(values).includes(`"${account}"`)) return true;
  const { name: given } = (values.serviceAccount ?? {}) as { name?: unknown };
  return !given && [name, chart].some((stem) => account === stem || account.startsWith(`${stem}-`));
}

function isUsed(snapshot: Snapshot, role: PodRoleBinding): boolean {
  if (workloadsByAccount(snapshot).has(accountKey(role)) || ADD_ON_ACCOUNT.test(accountKey(role))) return true;
  const releases = releasesByNamespace(snapshot).get(role.namespace) ?? [];
  return releases.some((release) => makesAccount(release, role.serviceAccount));
}

function unusedDoubt(snapshot: Snapshot, role: PodRoleBinding): Doubt | undefined {
  const { namespace, serviceAccount } = role;
  const doubt = templateDoubt(role, namespace, serviceAccount) ?? appliedByStack(snapshot, namespace);
  if (doubt) return doubt;
  // A namespace that is a slip away from a declared one has no pods. Any other may be filled from elsewhere.
  const isSlip = !isKnownNamespace(snapshot, namespace) && nearNamespace(snapshot, namespace) !== undefined;
  return isSlip ? namespaceDoubt(snapshot, namespace) : blindSpot(snapshot, 'Pod', namespace);
}

function unusedRemedy(snapshot: Snapshot, { namespace, serviceAccount }: PodRoleBinding): string {
  const near = isKnownNamespace(snapshot, namespace) ? undefined : nearNamespace(snapshot, namespace);
  if (near) return `write the namespace ${near}`;
  const workloads = workloadsIn(snapshot, namespace);
  const account = nearMatch(
    serviceAccount,
    workloads.map((workload) => workload.serviceAccount),
  );
  return account ? `write ${account}` : `set serviceAccountName: ${serviceAccount} on the pods that need it, or remove the role`;
}

export const podRoleUnused: Rule = {
  id: 'pod-role-unused',
  severity: 'warning',
  summary: 'Each ServiceAccount that has an IAM role in a stack is used by some pod.',
  consequence: "the pods that were meant would have their node's role, or none",
  *check(snapshot) {
    for (const role of podRoles(snapshot).filter((one) => !isUsed(snapshot, one))) {
      yield {
        resource: role.resource,
        doubt: unusedDoubt(snapshot, role),
        problem: `is for the ServiceAccount ${accountKey(role)}, which no pod uses`,
        remedy: unusedRemedy(snapshot, role),
      };
    }
  },
};

function missingRoleDoubt(snapshot: Snapshot, account: string): Doubt | undefined {
  const roles = podRoles(snapshot);
  if (roles.length === 0) return { because: 'the stacks give no pod a role, so it may come from elsewhere' };
  const token = roles.find((role) => hasPlaceholder(accountKey(role)));
  return token ? templateDoubt(token, accountKey(token)) : appliedByStack(snapshot, account.split('/')[1]);
}

function missingRoleRemedy(account: string, given: ReadonlySet<string>): string {
  // A role for `default` would go to every pod of the namespace that names no account.
  if (account.endsWith('/default')) return 'give those pods a ServiceAccount of their own, and name it in an aws.PodRole';
  const near = nearMatch(account, given);
  return near ? `write ${account} in place of ${near} in the stack` : 'add an aws.PodRole for that account';
}

export const podRoleMissing: Rule = {
  id: 'pod-role-missing',
  severity: 'warning',
  summary: 'If pods wait for an IAM role, some stack gives their ServiceAccount one.',
  consequence: 'those pods would never be created',
  *check(snapshot) {
    if (!snapshot.facts.cloud) return;
    const given = new Set(podRoles(snapshot).map(accountKey));
    for (const resource of snapshot.ofKind('ValidatingAdmissionPolicy.admissionregistration.k8s.io')) {
      const account = resource.annotations[AWAITED_ROLE];
      if (!account || given.has(account)) continue;
      yield {
        resource,
        doubt: missingRoleDoubt(snapshot, account),
        problem: `holds back the pods of the ServiceAccount ${account} until they have a role, which no stack gives them`,
        remedy: missingRoleRemedy(account, given),
      };
    }
  },
};

/** What a workload needs in order to use its role, and cannot reach. */
function blockedService(snapshot: Snapshot, workload: Workload, { by }: PodRoleBinding): string | undefined {
  if (by === 'pod identity' && !mayLeaveFor(snapshot, workload, POD_IDENTITY_AGENT, 80)) return 'the Pod Identity agent';
  // With Pod Identity, a pod that only signs a database's login needs no API. IRSA itself needs STS.
  const port = by === 'irsa' ? 443 : { anyBut: [53, 80] };
  if (mayLeaveFor(snapshot, workload, undefined, port)) return undefined;
  const settings = containersOf(workload.pod).flatMap((container) => settingsOf(snapshot, workload, container));
  return settings.some(({ name }) => DETOUR.test(name)) ? undefined : "AWS's APIs";
}

export const podRoleEgress: Rule = {
  id: 'pod-role-egress',
  severity: 'warning',
  summary: "The NetworkPolicies of pods with a role let them out to the Pod Identity agent and to AWS's APIs.",
  consequence: 'its calls to AWS would time out',
  *check(snapshot) {
    for (const role of podRoles(snapshot)) {
      const workloads = workloadsByAccount(snapshot).get(accountKey(role)) ?? [];
      const blocked = workloads.map((workload) => blockedService(snapshot, workload, role));
      // Of the workloads that share an account, one may be all that needs the role.
      if (blocked.includes(undefined)) continue;
      for (const [index, { resource, namespace }] of workloads.entries()) {
        yield {
          resource,
          doubt: templateDoubt(role) ?? blindSpot(snapshot, NETWORK_POLICY, namespace),
          problem: `has a role from ${cite(role.resource)}, but no NetworkPolicy lets it out to ${blocked[index]}`,
          remedy: 'add allowTo(k8s.Peer.aws()) to its MeshedWorkload',
        };
      }
    }
  },
};
