import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { albController } from '../../../model/fronts/alb-controller';
import { albIngresses } from '../../../model/fronts/alb-ingress';
import { Rule } from '../../rule';

export const albRegion: Rule = {
  id: 'alb-region',
  severity: 'error',
  summary: "Certificates and web ACLs are in the region of the app's load balancer controller.",
  consequence: 'AWS would not find it and the controller would stop updating the whole group',
  *check(snapshot) {
    const controller = albController(snapshot);
    if (!controller?.region || hasPlaceholder(controller.region)) return;
    for (const ingress of albIngresses(snapshot)) {
      for (const arn of ['certificate-arn', 'wafv2-acl-arn'].flatMap((name) => ingress.list(name) ?? [])) {
        // An IAM certificate has no region.
        const region = arn.split(':')[3];
        if (!region || region === controller.region || hasPlaceholder(arn)) continue;
        yield {
          resource: ingress.resource,
          problem: `uses ${arn} from ${region}, but ${cite(controller.resource)} runs in ${controller.region}`,
          remedy: `use one from ${controller.region}`,
        };
      }
    }
  },
};
