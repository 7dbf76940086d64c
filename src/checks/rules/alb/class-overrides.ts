import { show } from '../../../common/problems';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { cite } from '../../../manifest/resource';
import { AlbIngress, albIngresses } from '../../../model/fronts/alb-ingress';
import { Rule } from '../../rule';

const PER_KEY = ['load-balancer-attributes', 'tags'];

/** Settings that the class can win without making the Ingress fail or opening it. */
const HARMLESS = /^(listener-attributes\.|ipam-ipv4-pool-id|minimum-load-balancer-capacity)/;

/** What an Ingress asks for and what it gets, for a setting that its class has. */
function askedAndGot(alone: AlbIngress, inClass: AlbIngress, name: string): [key: string, asked?: string, got?: string][] {
  // Tags may well select the very subnets that the Ingress names.
  if (HARMLESS.test(name) || (name === 'subnets' && inClass.albClass?.selectsSubnetsByTag)) return [];
  if (!PER_KEY.includes(name)) return [[name, alone.list(name)?.join(','), inClass.list(name)?.join(',')]];
  const got = inClass.map(name);
  return Array.from(alone.map(name), ([key, value]) => [`${name} ${key}`, value, got.get(key)]);
}

export const albClassOverrides: Rule = {
  id: 'alb-class-overrides',
  severity: 'error',
  summary: 'No annotation of an Ingress contradicts the IngressClassParams of its class.',
  consequence: 'the class would silently win',
  *check(snapshot) {
    for (const ingress of albIngresses(snapshot)) {
      const { resource, albClass } = ingress;
      if (!albClass?.params) continue;
      const alone = new AlbIngress(resource);
      for (const [key, asked, got] of [...albClass.settings.keys()].flatMap((name) => askedAndGot(alone, ingress, name))) {
        if (asked === undefined || asked === got || hasPlaceholder(`${asked} ${got}`)) continue;
        yield {
          resource,
          problem: `sets ${key} to ${show(asked)}, but ${cite(albClass.params)} sets ${show(got)}`,
          remedy: 'give both the same value, or use another class (alb.ingressClassName, or alb.groupName in Auto Mode)',
        };
      }
    }
  },
};
