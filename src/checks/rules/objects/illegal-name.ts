import { dnsLabel, dnsSubdomain, serviceName } from '../../../common/names';
import { Format, show } from '../../../common/problems';
import { groupOf } from '../../../manifest/kinds';
import { Rule } from '../../rule';

/** All that the API server asks of the names of RBAC objects and a few others. */
const pathSegment: Format = (name) =>
  typeof name === 'string' && /^(?!\.\.?$)[^/%]+$/.test(name)
    ? undefined
    : 'is not a legal name: it must not be empty, "." or "..", or hold "/" or "%"';

const LOOSELY_NAMED_GROUPS = new Set(['rbac.authorization.k8s.io', 'apiregistration.k8s.io', 'certificates.k8s.io', 'policy']);

function formatOf(kind: string): Format {
  if (kind === 'Namespace') return dnsLabel;
  if (kind === 'Service') return serviceName;
  return LOOSELY_NAMED_GROUPS.has(groupOf(kind)) || kind === 'IPAddress.networking.k8s.io' ? pathSegment : dnsSubdomain;
}

export const illegalName: Rule = {
  id: 'illegal-name',
  severity: 'error',
  summary: 'Every object has a name and a namespace that Kubernetes accepts.',
  consequence: 'the API server would refuse it',
  *check(snapshot) {
    for (const resource of snapshot.resources) {
      const { kind, name, namespace } = resource;
      const [ofName, ofNamespace] = [formatOf(kind)(name), namespace === undefined ? undefined : dnsLabel(namespace)];
      if (ofName) yield { resource, problem: `has a name that ${ofName}`, remedy: 'change metadata.name' };
      if (ofNamespace) yield { resource, problem: `is in ${show(namespace)}, which ${ofNamespace}`, remedy: 'change metadata.namespace' };
    }
  },
};
