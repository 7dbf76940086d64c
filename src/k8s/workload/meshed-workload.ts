import { ApiObject, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { waitForRole } from './credentials';
import { ServiceDestination } from './destination';
import { Egress } from './egress';
import { GatewayAccess } from './gateway-access';
import { NamedPods } from './named-pods';
import { Peer } from './peer';
import { allowScraping } from './scraping';
import { ServiceCall } from './service-call';
import { AllowToOptions, MeshedWorkloadProps } from './workload-props';
import { findingAbout } from '../../checks/rule';
import { calledService, missingCallee } from '../../checks/rules/calls/called-service';
import { oneOf, struct } from '../../common/formats';
import { dnsLabel, dnsSubdomain, nameFromPropOrId } from '../../common/names';
import { Problems } from '../../common/problems';
import { listed } from '../../common/wording';
import { Snapshot } from '../../manifest/snapshot';
import { ownsNamespace } from '../../manifest/team';
import { withSupplied } from '../../model/teams';
import { WORKLOAD_KINDS } from '../../model/workloads';
import { AppFinding, contextOf } from '../core/context';
import { enableChecks } from '../core/plain-app';
import { checkOptionSpelling, checkSpelling, reportSlips } from '../core/props';
import { findingAt } from '../core/warnings';
import { AllowedCaller, principalInMesh } from '../entrypoint/authorization';
import { checkFilled, urlPath } from '../entrypoint/formats';
import { checkMesh } from '../entrypoint/ingress';
import { AlbMeshedGateway } from '../entrypoint/meshed-gateway';
import { HttpMethod } from '../entrypoint/route-props';
import { IMeshFoundation } from '../mesh-contract/mesh';

const KINDS = WORKLOAD_KINDS.map((kind) => kind.split('.')[0]);

/**
 * Declares the calls that a workload makes. The workload may come from cdk8s-plus, included YAML or a rendered chart.
 *
 * Its labels and service account are read at synth from the final manifests, so it may be declared before or after this.
 */
export class MeshedWorkload extends Construct implements kplus.ISubject {
  /** The namespace of the workload. */
  public readonly namespace: string;

  /** The name of the workload. */
  public readonly name: string;

  /**
   * How an entrypoint admits it.
   * @internal
   */
  public readonly _caller: AllowedCaller;

  private readonly mesh: IMeshFoundation;
  private readonly pods: NamedPods;
  private readonly egress: Egress;

  constructor(scope: Construct, id: string, props: MeshedWorkloadProps) {
    super(scope, id);
    checkSpelling(this, 'k8s.MeshedWorkloadProps', props);
    const problems = new Problems(this.node.path);
    this.name = nameFromPropOrId(problems, 'name', props?.name, id, dnsSubdomain);
    this.namespace = props?.namespace ?? Chart.of(this).namespace!;
    problems.require('namespace', this.namespace, dnsLabel);
    problems.check('kind', props?.kind, oneOf(KINDS));
    checkMesh(problems, props?.mesh);
    problems.throwIfAny();

    this.mesh = props.mesh;
    const pods = new NamedPods(this, props.mesh, this.namespace, this.name, props.kind ?? undefined);
    this.pods = pods;
    this.egress = new Egress(this, pods);
    this._caller = {
      namespace: this.namespace,
      serviceAccountName: () => pods.serviceAccountName,
      workload: {
        path: this.node.path,
        name: this.name,
        label: `workload.${pods.label}`,
        kind: () => pods.workload?.resource.manifest.kind,
        selector: () => pods.selector,
      },
    };

    this.node.addValidation({
      validate: () => [...pods.problems(), ...[...this.egress.calls.values()].flatMap((call) => call.problems())],
    });
    contextOf(this).finalChecks.add((snapshot) => [
      ...this.missingCallees(withSupplied(snapshot)),
      ...this.callsBeyondTeam(snapshot),
      ...this.sharedAccount(snapshot),
    ]);
    enableChecks(this);
  }

  /** The policies that have been declared for this workload so far, for patches. One that turns out not to be needed is not written. */
  public get apiObjects(): ApiObject[] {
    return this.node.findAll().filter(ApiObject.isApiObject);
  }

  /**
   * Lets the workload call a peer, and writes the policies at both ends.
   *
   * The first call that is allowed to a Service shuts out every caller of its pods that is not listed. Synth warns of each such caller
   * that it can find. For a Service that is not in the app, only the caller's end is written.
   *
   * @param peer a Service, or something outside the cluster
   * @param options limits on the requests to a Service
   */
  public allowTo(peer: Peer, options?: AllowToOptions): void {
    checkOptionSpelling(this, 'k8s.AllowToOptions', options);
    const problems = new Problems(this.node.path);
    if (Array.isArray(peer) || '_destinations' in Object(options)) problems.add('allowTo takes one peer; call it once for each');
    problems.throwIfAny();

    problems.require('peer', peer, (value) => (value._destinations ? undefined : "is not a Peer; write Peer.service('namespace', 'name')"));
    problems.check('options', options, (value) => struct(value) ?? ('port' in value ? 'has a port; give that to the Peer' : undefined));
    const { methods, pathPrefixes } = options ?? {};
    checkFilled(problems, 'methods', methods, oneOf(HttpMethod));
    checkFilled(problems, 'pathPrefixes', pathPrefixes, urlPath);
    if (peer?._destinations?.some(({ type }) => type !== 'service')) {
      problems.ignored({ methods, pathPrefixes }, 'only the proxy of a Service can limit requests');
    }
    problems.throwIfAny();

    reportSlips(this, peer._slips);
    if (peer._needsRole) waitForRole(this, this.pods);
    const limits = { methods: methods?.slice(), pathPrefixes: pathPrefixes?.slice() };
    for (const destination of peer._destinations) {
      if (destination.type === 'service') this.callTo(destination).permit({ port: destination.port, ...limits });
      else this.egress.addOutside(destination);
    }
  }

  /**
   * Lets the ingress gateway that serves a Gateway call the workload, so that its HTTPRoutes and GRPCRoutes can lead there.
   *
   * Like the first `allowTo` of a Service, it shuts out every caller that is not listed.
   */
  public allowFromGateway(gateway: AlbMeshedGateway): void {
    const problems = new Problems(this.node.path);
    problems.require('gateway', gateway, (value) =>
      value._proxies
        ? undefined
        : 'is not an AlbMeshedGateway; pass the one that the route names, as an entrypoint admits its gateway itself',
    );
    problems.throwIfAny();
    const proxies = gateway._proxies;
    const id = `Gateway:${proxies.namespace}.${proxies.serviceName}`;
    if (!this.node.tryFindChild(id)) new GatewayAccess(this, id, this.pods, proxies);
  }

  /**
   * Lets Prometheus in a namespace scrape the workload, under strict mutual TLS too.
   *
   * It opens the port on which the sidecar serves its own metrics together with those that the pods' `prometheus.io` annotations name.
   * In ambient mode it opens the annotated port itself, and the metrics of the namespace's waypoint.
   *
   * @param namespace where Prometheus runs
   */
  public allowScrapeFrom(namespace: string): void {
    const problems = new Problems(this.node.path);
    problems.require('namespace', namespace, dnsLabel);
    problems.throwIfAny();
    allowScraping(this, this.pods, namespace);
  }

  /** The workload's service account, as cdk8s-plus binds it to a role. Before synth, the workload must already be in the app. */
  public toSubjectConfiguration(): kplus.SubjectConfiguration {
    const context = contextOf(this);
    const { rendering } = context;
    try {
      const problems = new Problems(this.node.path);
      for (const problem of this.pods.problems()) problems.add(problem);
      problems.throwIfAny();
      return { apiGroup: '', kind: 'ServiceAccount', name: this.pods.serviceAccountName, namespace: this.namespace };
    } finally {
      // Before synth the app may still change, so what was rendered for this answer is forgotten.
      context.rendering = rendering;
    }
  }

  private callTo(service: ServiceDestination): ServiceCall {
    const key = `${service.namespace}/${service.name}`;
    if (!this.egress.calls.has(key)) this.egress.addCall(new ServiceCall(this, this.mesh, this.pods, service));
    return this.egress.calls.get(key)!;
  }

  private sharedAccount(snapshot: Snapshot): AppFinding[] {
    if (this.pods.workload?.serviceAccount !== 'default') return [];
    const calls = [...this.egress.calls.values()].filter((call) => call.namesAccount || isBeyondTeam(snapshot, call.key));
    if (calls.length === 0) return [];
    const message =
      `the workload has no service account, so the mesh cannot tell it from other such pods in ${this.namespace}, ` +
      `and would admit them all to ${listed(calls.map(({ key }) => key).sort())}; give it one`;
    return [findingAt(this, 'default-service-account', message)];
  }

  /** A team cannot write the other end of such a call. */
  private callsBeyondTeam(snapshot: Snapshot): AppFinding[] {
    if (!snapshot.facts.team || this.pods.problems().length > 0) return [];
    const beyond = [...this.egress.calls.keys()].filter((key) => isBeyondTeam(snapshot, key));
    return beyond.map((key) => {
      const message =
        `the Service ${key} is not the team's, so only the caller's end is written; its owner must add ` +
        `'${principalInMesh(this.mesh, this.pods)}' to extraPrincipals on its InMeshEntrypoint, or in its entrypoint's ` +
        'authorizationPolicy; once that is done, acknowledge this';
      return findingAt(this, 'call-leaves-team', message);
    });
  }

  /** Where there is no NetworkPolicy to tell the rule of the calls, this asks in its place. */
  private missingCallees(snapshot: Snapshot): AppFinding[] {
    if (this.egress.hasNetworkPolicy) return [];
    const missing = [...this.egress.calls.values()]
      .filter((call) => !call.isInSight)
      .flatMap(({ key }) => missingCallee(snapshot, key) ?? []);
    return missing.map((violation) => ({
      ...findingAbout(calledService, 'it', violation),
      scope: this,
      origin: { construct: this.node.path },
    }));
  }
}

function isBeyondTeam({ facts: { team } }: Snapshot, serviceKey: string): boolean {
  return team !== undefined && !ownsNamespace(team, serviceKey.split('/')[0]);
}
