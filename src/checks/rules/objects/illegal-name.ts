import { dnsLabel, dnsSubdomain, serviceName } from '../../../common/names';
import { Format, show } from '../../../common/problems';
import { CRD, groupOf } from '../../../manifest/kinds';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { isKind, Resource } from '../../../manifest/resource';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';
import { clusterMinor } from '../schemas/certainty';
import { pathSegment } from '../validation/values';

const LOOSELY_NAMED_GROUPS = new Set(['rbac.authorization.k8s.io', 'apiregistration.k8s.io', 'certificates.k8s.io', 'policy']);

/** From this version on, a Service's name may start with a digit. */
const RELAXED_SERVICE_NAMES = 36;

function atMost(limit: number, because: string): Format {
  return (name) => (name.length > limit ? `has ${name.length} characters; use at most ${limit}, since ${because}` : dnsSubdomain(name));
}

const FORMATS = new Map<string, Format>([
  ['Namespace', dnsLabel],
  ['Service', serviceName],
  ['StatefulSet.apps', dnsLabel],
  ['Job.batch', atMost(63, 'it becomes a label of the pods')],
  ['CronJob.batch', atMost(52, 'the names of its Jobs add 11')],
  ['IPAddress.networking.k8s.io', pathSegment],
]);

function formatOf(resource: Resource): Format {
  if (isKind(resource, 'Job.batch') && resource.spec.manualSelector) return dnsSubdomain;
  if (isKind(resource, CRD)) return definitionName(resource.spec.names?.plural, resource.spec.group);
  const { kind, metadata } = resource;
  const format = FORMATS.get(kind) ?? (LOOSELY_NAMED_GROUPS.has(groupOf(kind)) ? pathSegment : dnsSubdomain);
  // The API server shortens a prefix to 58 characters before it adds five.
  if (!metadata.name && metadata.generateName) return (name) => format(`${name.slice(0, Math.min(58, name.length - 1))}x`);
  return format;
}

function definitionName(plural: string | undefined, group: string | undefined): Format {
  const expected = `${plural}.${group}`;
  if (!plural || !group || hasPlaceholder(expected)) return dnsSubdomain;
  return (name) => (name === expected ? dnsSubdomain(name) : `is not its plural and its group, ${expected}`);
}

/** A file may be read by Flux or Argo CD, which fill in variables. Synth needs the real name, for the name of a file. */
function isFilledInLater({ origin }: Resource, name: string): boolean {
  return 'file' in origin && hasPlaceholder(name);
}

function* nameProblems(resource: Resource, minor: number | undefined): Iterable<Violation> {
  const { kind, name } = resource;
  const complaint = formatOf(resource)(name);
  if (!complaint || isFilledInLater(resource, name)) return;

  let doubt: Doubt | undefined;
  if (kind === 'Service' && !dnsLabel(name)) {
    if (minor === undefined) doubt = { because: `Kubernetes 1.${RELAXED_SERVICE_NAMES} accepts it`, isSlight: true };
    else if (minor >= RELAXED_SERVICE_NAMES) return;
  }
  yield { resource, problem: `has a name that ${complaint}`, remedy: 'change metadata.name', doubt };
}

export const illegalName: Rule = {
  id: 'illegal-name',
  severity: 'error',
  summary: 'Every object has a name and a namespace that Kubernetes accepts for its kind.',
  consequence: 'the API server would refuse it',
  *check(snapshot) {
    const minor = clusterMinor(snapshot);
    for (const resource of snapshot.resources) {
      yield* nameProblems(resource, minor);
      const { namespace } = resource;
      if (namespace === undefined) continue;
      const complaint = dnsLabel(namespace);
      if (complaint && !isFilledInLater(resource, namespace)) {
        yield { resource, problem: `is in ${show(namespace)}, which ${complaint}`, remedy: 'change metadata.namespace' };
      }
    }
  },
};
