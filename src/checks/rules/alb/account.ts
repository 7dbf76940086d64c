import { cite } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { albController } from '../../../model/fronts/alb-controller';
import { AlbIngress } from '../../../model/fronts/alb-ingress';
import { LoadBalancer, loadBalancers } from '../../../model/fronts/load-balancer';
import { Rule, Violation } from '../../rule';

interface Owner {
  readonly account: string;
  /** What shows that the load balancer is in that account. It follows "but". */
  evidence(): string;
}

function accountOf(arn: string | undefined): string | undefined {
  return /^arn:[^:]*:[^:]*:[^:]*:(\d{12}):/.exec(arn ?? '')?.[1];
}

function arnsOf(ingress: AlbIngress): string[] {
  const certificates = ingress.hasHttps ? ingress.list('certificate-arn') : undefined;
  return [...(certificates ?? []), ...(ingress.list('wafv2-acl-arn') ?? [])];
}

function controllerOwner(snapshot: Snapshot, { members }: LoadBalancer): Owner | undefined {
  const controller = albController(snapshot);
  const account = accountOf(controller?.roleArn);
  if (!controller || !account || members[0].albClass?.isAutoMode) return undefined;
  return { account, evidence: () => `${cite(controller.resource)} has a role of the account ${account}` };
}

/** Where the controller's role is not in sight, the first ARN stands for the account: one of two that differ must be wrong. */
function* foreignArns(snapshot: Snapshot, balancer: LoadBalancer): Iterable<Violation> {
  let owner = controllerOwner(snapshot, balancer);
  for (const ingress of balancer.members) {
    const { resource } = ingress;
    for (const arn of arnsOf(ingress)) {
      const account = accountOf(arn);
      if (!account) continue;
      owner ??= { account, evidence: () => `${cite(resource)} uses ${arn} on the same load balancer` };
      if (account === owner.account) continue;
      const problem = `uses ${arn} of the account ${account}, but ${owner.evidence()}`;
      yield { resource, problem, remedy: "use one of the load balancer's own account" };
    }
  }
}

export const albAccount: Rule = {
  id: 'alb-account',
  severity: 'error',
  summary: "An ALB's certificates and web ACL are in the same account as the controller's role.",
  consequence: 'AWS would not find it and the controller would stop updating the whole group',
  *check(snapshot) {
    for (const balancer of loadBalancers(snapshot)) yield* foreignArns(snapshot, balancer);
  },
};
