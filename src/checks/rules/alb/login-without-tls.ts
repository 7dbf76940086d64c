import { loginOf, servingListeners } from './protection';
import { AlbIngress, albIngresses } from '../../alb';
import { seesCluster } from '../../model/visibility';
import { Rule } from '../../rule';

/** Before the annotation `ssl-redirect`, an Ingress redirected by a first rule with an action of its own. */
function redirectsByAction(ingress: AlbIngress): boolean {
  const [first] = ingress.rules;
  return first?.port === 'use-annotation' && /"redirect"/.test(ingress.annotation(`actions.${first.service.split('/')[1]}`) ?? '');
}

export const albLoginWithoutTls: Rule = {
  id: 'alb-login-without-tls',
  severity: 'error',
  summary: 'An Ingress with a login or token validation has no rule on an HTTP listener.',
  consequence: 'requests to that port would be forwarded with no login',
  *check(platform) {
    for (const ingress of platform.view(albIngresses)) {
      const plain = servingListeners(platform, ingress).find(([, protocol]) => protocol === 'HTTP');
      const hasLogin = ingress.routes.some((route) => route.port !== 'use-annotation' && loginOf(platform, route));
      if (!plain || !hasLogin || redirectsByAction(ingress)) continue;

      const hasHttps = [...ingress.listeners.values()].includes('HTTPS');
      yield {
        resource: ingress.resource,
        // A member of the group that is out of sight may redirect.
        unknown: hasHttps && ingress.setting('group.name') !== undefined && !seesCluster(platform),
        problem: `asks for a login, which the controller leaves out on the HTTP port ${plain[0]}`,
        remedy: hasHttps ? 'redirect that port with ssl-redirect, or do not listen on it' : 'give it a certificate (alb.certificateArn)',
      };
    }
  },
};
