import { nearMatch } from '../../../common/near-match';
import { CALLED_SERVICES } from '../../../manifest/intents';
import { NETWORK_POLICY } from '../../../manifest/kinds';
import { Snapshot } from '../../../manifest/snapshot';
import { allServices, serviceAt } from '../../../model/services';
import { blindSpot } from '../../../model/sight';
import { Rule, Violation } from '../../rule';

/** @param key `namespace/name` */
export function missingCallee(snapshot: Snapshot, key: string): Omit<Violation, 'resource'> | undefined {
  if (serviceAt(snapshot, key)) return undefined;
  const keys = allServices(snapshot).map((service) => service.key);
  const [namespace, name] = key.split('/');
  const meant = nearMatch(key, keys) ?? keys.find((other) => other.endsWith(`/${name}`));
  return {
    problem: `allows calls to the Service ${key}, which is not among the manifests`,
    remedy: meant ? `write Peer.service('${meant.replace('/', "', '")}')` : 'add the Service, or remove that allowTo',
    doubt: blindSpot(snapshot, 'Service', namespace),
  };
}

export const calledService: Rule = {
  id: 'called-service',
  severity: 'error',
  summary: "The Service that an `allowTo` names exists. If it is defined outside the app, Keelson writes only the caller's policy.",
  consequence: 'nothing admits the caller there',
  *check(snapshot) {
    for (const resource of snapshot.ofKind(NETWORK_POLICY)) {
      for (const key of resource.annotations[CALLED_SERVICES]?.split(',') ?? []) {
        const missing = missingCallee(snapshot, key);
        if (missing) yield { resource, ...missing };
      }
    }
  },
};
