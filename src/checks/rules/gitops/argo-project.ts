import { nearMatch } from '../../../common/near-match';
import { groupBy, uniqueBy } from '../../../common/objects';
import { APPLICATION, knownScope } from '../../../manifest/kinds';
import { cite, Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Application, appliedByApplication, sourcesOf } from '../../../model/applied';
import { APP_PROJECT, listAgainst, permitsDestination, permitsSource, Project } from '../../../model/argo-project';
import { derived } from '../../../model/derived';
import { declaredReleases } from '../../../model/releases';
import { mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { Rule, Violation } from '../../rule';

type Refusal = Pick<Violation, 'problem' | 'remedy'>;

const projectsByName = derived((snapshot) => groupBy(snapshot.ofKind(APP_PROJECT), ({ name }) => name));

/** Projects are in Argo CD's own namespace, which need not be the Application's. Several of one name leave it open which is meant. */
function projectOf(snapshot: Snapshot, { namespace, spec }: Application): Project | undefined {
  const named = projectsByName(snapshot).get(spec.project ?? '') ?? [];
  const beside = named.filter((project) => project.namespace === namespace);
  const candidates = beside.length > 0 ? beside : named;
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** Why a project may permit more than it says. */
const additionsTo = derived((snapshot, project: Project): Doubt | undefined => {
  if (snapshot.facts.isPartial) return mayBePatched(snapshot);

  const inSettings = snapshot.get('ConfigMap', project.namespace, 'argocd-cm')?.spec.data?.globalProjects;
  const inValues = declaredReleases(snapshot).some(({ chart, values }) => chart === 'argo-cd' && hasKey(values, 'globalProjects'));
  if (inSettings || inValues) return { because: 'a global project may add to what it permits' };

  const scoped = snapshot.ofKind('Secret').find(({ labels, spec: { stringData, data } }) => {
    if (!labels['argocd.argoproj.io/secret-type']) return false;
    const owner = stringData?.project ?? data?.project ?? '';
    return owner === project.name || owner === Buffer.from(project.name).toString('base64') || owner.startsWith('ENC[');
  });
  return scoped && { because: `${cite(scoped)} may add a repository or a cluster to the project` };
});

function hasKey(values: unknown, wanted: string): boolean {
  if (values === null || typeof values !== 'object') return false;
  return Object.entries(values).some(([key, value]) => key === wanted || hasKey(value, wanted));
}

function withoutLogin(url: string): string {
  return url.replace(/\/\/[^/]*@/, '//');
}

function orCorrect(value: string, permitted: readonly string[]): string {
  if (permitted.includes(value)) return '';
  const near = nearMatch(value, permitted);
  return near ? `, or correct it, if you mean ${withoutLogin(near)}` : '';
}

/** Argo CD demands a match for the Application's own destination too, even where that names no namespace. */
function* refusedDestinations(project: Project, application: Application, applied: readonly Resource[]): Iterable<Refusal> {
  const { server, name, namespace: own = '' } = application.spec.destination ?? {};
  // A file's object that names no namespace was put into `default`, whereas Argo CD puts it into the destination's.
  const placed = applied.filter(({ stage, namespace }) => stage || namespace !== 'default').flatMap(({ namespace }) => namespace ?? []);
  const cluster = withoutLogin(server || name || 'no cluster');
  const listed = project.spec.destinations ?? [];
  const namespaces = listed.flatMap((item) => item.namespace || []);
  const clusters = listed.flatMap((item) => (server ? item.server : item.name) || []);

  for (const namespace of new Set([own, ...placed])) {
    if (permitsDestination(project, application, namespace) !== false) continue;
    if (namespace === '') {
      yield {
        problem: `has the destination ${cluster} with no namespace, which ${cite(project)} does not permit`,
        remedy: 'give it a namespace that the project permits, or permit the namespace * of that cluster',
      };
      continue;
    }
    const correction = orCorrect(namespace, namespaces) || orCorrect(cluster, clusters);
    const permitted = namespaces.length > 0 ? ` (they name ${[...new Set(namespaces)].join(', ')})` : '';
    yield {
      problem: `deploys to the namespace ${namespace} of ${cluster}, which ${cite(project)} does not permit`,
      remedy: `permit that cluster and namespace in the project's destinations${permitted}${correction}`,
    };
  }
}

function* refusedSources(project: Project, application: Application): Iterable<Refusal> {
  for (const { repoURL } of sourcesOf(application)) {
    if (!repoURL || permitsSource(project, repoURL) !== false) continue;
    yield {
      problem: `reads from ${withoutLogin(repoURL)}, which ${cite(project)} does not permit`,
      remedy: `permit it in the project's sourceRepos, where * stops at a slash and ** does not${orCorrect(repoURL, project.spec.sourceRepos ?? [])}`,
    };
  }
}

function* refusedKinds(project: Project, applied: readonly Resource[]): Iterable<Refusal> {
  const refused = applied.filter((resource) => (resource.stage || knownScope(resource.kind)) && listAgainst(project, resource));
  for (const resource of uniqueBy(refused, ({ kind }) => kind)) {
    const list = listAgainst(project, resource)!;
    yield {
      problem: `applies ${cite(resource)}, which ${cite(project)} does not permit`,
      remedy: list.endsWith('Whitelist') ? `add its group and kind to the project's ${list}` : `take it off the project's ${list}`,
    };
  }
}

export const argoProjectForbids: Rule = {
  id: 'argo-project-forbids',
  severity: 'warning',
  summary: "An Application's project permits its destination, its repositories and the kinds of object that it applies.",
  consequence: 'Argo CD would refuse to sync it',
  *check(snapshot) {
    for (const resource of snapshot.ofKind(APPLICATION)) {
      const project = projectOf(snapshot, resource);
      if (!project) continue;
      const applied = appliedByApplication(snapshot, resource);
      const refusals = [
        ...refusedDestinations(project, resource, applied),
        ...refusedSources(project, resource),
        ...refusedKinds(project, applied),
      ];
      for (const refusal of refusals) yield { ...refusal, resource, doubt: additionsTo(snapshot, project) };
    }
  },
};
