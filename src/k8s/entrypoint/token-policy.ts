import { Construct } from 'constructs';
import { JwtOptions } from './authorization-props';
import { DeclaredBackend } from './backend';
import { stem } from './match';
import { GuardedRequests, OpenPaths } from './open-paths';
import { DeclaredRoute } from './routes';
import { groupBy } from '../../common/objects';
import { kindOf } from '../../manifest/kinds';
import { Labels } from '../../manifest/types';
import { hasLabels } from '../../model/labels';
import { decodeUnreserved } from '../../model/mesh/paths';
import { WORKLOAD_KINDS, workloadOf } from '../../model/workloads';
import { previewedObjects } from '../core/previews';
import { Rendering } from '../core/render';

/** Requests that need a token, on the container's ports if these are known by number. */
export interface GuardedOperation extends GuardedRequests {
  readonly ports?: string[];
}

/** Where an entrypoint sends its requests. */
export interface Routing {
  /** In the order in which they are tried. */
  readonly routes: readonly DeclaredRoute[];
  /** The labels of a backend's pods. Only the first mention of a Service has to name them. */
  podsOf(backend: DeclaredBackend): Record<string, string> | undefined;
}

/** Which requests need a token at the pods of one Service. Make it only at synth. */
export class TokenPolicy {
  /** By the container's port, or under `undefined` alone if the policy must cover every port. */
  private readonly byPort: [port: number | undefined, paths: OpenPaths][];

  /** @param mentions the Service, as each route names it */
  constructor(scope: Construct, jwt: JwtOptions, { routes, podsOf }: Routing, mentions: readonly DeclaredBackend[]) {
    const known = mentions.map(containerPortOf);
    const ports = known.includes(undefined) ? [undefined] : [...new Set(known)].sort();
    const openPrefixes = (jwt.openPaths ?? []).map((path) => stem(decodeUnreserved(path)));
    const options = { openPreflight: jwt.openPreflight ?? false };

    // The policy selects pods, so it also meets the requests that reach them through another Service.
    const atThesePods = (backend: DeclaredBackend) =>
      backend.namespace === mentions[0].namespace && selectSamePods(scope, backend.namespace, podsOf(backend), podsOf(mentions[0]));

    this.byPort = ports.map((port) => {
      const routesToPort = routes.map(({ match, shares }) => ({
        match,
        backends: shares
          .map(({ backend }) => backend)
          .filter((backend) => openPrefixes.length > 0 && mayUsePort(backend, port) && atThesePods(backend))
          .map(describePort),
      }));
      return [port, new OpenPaths(routesToPort, openPrefixes, options)];
    });
  }

  public problems(): string[] {
    return this.byPort.flatMap(([, paths]) => paths.problem() ?? []);
  }

  public operations(): GuardedOperation[] {
    const guardedByPort = this.byPort.map(([port, paths]) => ({ port, guarded: paths.guarded() }));
    const alike = groupBy(guardedByPort, ({ guarded }) => JSON.stringify(guarded));
    return [...alike.values()].flatMap((group) => {
      const ports = group[0].port === undefined ? undefined : group.map(({ port }) => String(port));
      return group[0].guarded.map((requests) => ({ ports, ...requests }));
    });
  }
}

function containerPortOf(backend: DeclaredBackend): number | undefined {
  const { targetPort } = backend.resolve();
  return typeof targetPort === 'number' ? targetPort : undefined;
}

function mayUsePort(backend: DeclaredBackend, port: number | undefined): boolean {
  const own = containerPortOf(backend);
  return port === undefined || own === undefined || own === port;
}

function describePort(backend: DeclaredBackend): string {
  const { port, targetPort } = backend.resolve();
  return targetPort === undefined ? `port ${port} of ${backend.label}` : `the container's port ${targetPort} in ${backend.namespace}`;
}

/** Whether one selector contains the other, or the app has a workload that both select. */
function selectSamePods(
  scope: Construct,
  namespace: string,
  one: Record<string, string> = {},
  other: Record<string, string> = {},
): boolean {
  if (hasLabels(one, other) || hasLabels(other, one)) return true;
  const contradict = Object.keys(one).some((key) => Object.hasOwn(other, key) && other[key] !== one[key]);
  if (contradict) return false;
  return podLabelsIn(scope, namespace).some((labels) => hasLabels(labels, one) && hasLabels(labels, other));
}

function podLabelsIn(scope: Construct, namespace: string): Labels[] {
  const rendering = Rendering.of(scope);
  const objects = rendering.objects.filter((object) => WORKLOAD_KINDS.includes(kindOf(object)));
  const resources = [...objects.map((object) => rendering.resourceOf(object)), ...previewedObjects(scope).resources];
  const workloads = resources.flatMap((resource) => workloadOf(resource) ?? []);
  return workloads.filter((workload) => workload.namespace === namespace).map(({ labels }) => labels);
}
