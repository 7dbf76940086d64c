import { nearMatch } from '../../../common/near-match';
import { GATEWAY_API, groupOf } from '../../../manifest/kinds';
import { definedKinds, isInstalled } from '../../../model/definitions';
import { Rule } from '../../rule';

function wayToInstall(kind: string): string {
  return groupOf(kind) === GATEWAY_API
    ? 'install a version of the Gateway API that has it, as GatewayApiCrds does'
    : 'install its CRD in an earlier stage';
}

export const crdMissing: Rule = {
  id: 'crd-missing',
  severity: 'warning',
  summary:
    'Each custom kind is installed by a CRD among the manifests, or by a well-known chart. A missing CRD is usually unknown, and is reported once for its kind.',
  consequence: 'the API server would refuse it, and with it the rest of its stage',
  *check(snapshot) {
    // Nobody expects the CRDs among a part of the manifests.
    if (snapshot.facts.isPartial) return;
    for (const kind of snapshot.kinds.filter((one) => !isInstalled(snapshot, one))) {
      const near = nearMatch(kind, definedKinds(snapshot));
      yield {
        resource: snapshot.ofKind(kind)[0],
        doubt: { because: 'its CRD may be installed from elsewhere; include the CRD, or the rendered chart that has it' },
        problem: `is of the kind ${kind}, which nothing here is known to install${near ? `, unlike ${near}` : ''}`,
        remedy: near ? `use the kind ${near}` : wayToInstall(kind),
      };
    }
  },
};
