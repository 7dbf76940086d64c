import { ApiObject } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { BackendProtocol } from './alb-props';
import { BackendOptions } from './backend-props';
import { port } from '../../common/formats';
import { dnsLabel, labelKey, labelValue, serviceName } from '../../common/names';
import { mapKey } from '../../common/objects';
import { Problems } from '../../common/problems';
import { isKind, Resource } from '../../manifest/resource';
import { protocolOf } from '../../model/mesh/protocols';
import { Service, serviceHost, serviceOf, ServicePort, servicePort } from '../../model/services';
import { Look } from '../core/context';
import { previewedObjects } from '../core/previews';
import { Rendering } from '../core/render';
import { IMeshFoundation } from '../mesh-contract/mesh';

/** What is known about a backend once the whole app is there. */
export interface ResolvedBackend {
  readonly port: number;
  /** The container's port, if the Service is in this app. */
  readonly targetPort?: number | string;
  /** Absent only where no policy needs it. */
  readonly selector?: Record<string, string>;
}

/** A workload's own selector, where it has a plain one. The label that cdk8s-plus would offer changes when the construct moves. */
export function podSelectorOf(pods: kplus.IPodSelector): kplus.k8s.LabelSelector {
  const { matchLabels = {}, matchExpressions = [] } = pods as Partial<kplus.Workload>;
  const isPlain = Object.keys(matchLabels).length > 0 && matchExpressions.length === 0;
  return isPlain ? { matchLabels } : pods.toPodSelectorConfig().labelSelector._toKube();
}

/** Ties a Service to its port and its pods, reading them from the app where it can and never guessing. */
export class DeclaredBackend {
  public readonly namespace: string;
  public readonly serviceName: string;
  private selectorNeeded = false;
  private cache?: { look: Look; problems: Problems; backend: ResolvedBackend };

  constructor(
    private readonly scope: Construct,
    public readonly options: BackendOptions,
    problems: Problems,
    private readonly protocol: BackendProtocol,
    mesh: IMeshFoundation | undefined,
  ) {
    const { service, serviceRef, workload, workloadSelector } = options;
    this.namespace = serviceRef?.namespace ?? service?.metadata?.namespace ?? 'default';
    this.serviceName = serviceRef?.name ?? service?.name ?? '';

    if (!service === !serviceRef) problems.add('give exactly one of service and serviceRef');
    problems.check('service', service, (value) =>
      value.kind === 'Service' && value.node ? undefined : 'is not a cdk8s-plus Service; use serviceRef to name one',
    );
    problems.check('port', options.port, port);
    if (serviceRef) {
      problems.require('serviceRef.namespace', serviceRef.namespace, dnsLabel);
      problems.require('serviceRef.name', serviceRef.name, serviceName);
      problems.require('serviceRef.port', serviceRef.port, port);
      problems.ignored({ port: options.port }, 'serviceRef has its own');
    }

    if (workload && workloadSelector) problems.add('give only one of workload and workloadSelector');
    problems.check('workload', workload, (value) =>
      typeof value.toPodSelectorConfig === 'function' ? undefined : 'is not a cdk8s-plus workload',
    );
    problems.checkMap('workloadSelector', workloadSelector, labelKey, labelValue);
    if (workloadSelector && Object.keys(workloadSelector).length === 0) {
      problems.add(
        "workloadSelector is empty, which would apply the policy to every pod in the namespace; give the labels of the workload's pods",
      );
    }
    if (this.namespace === mesh?.namespace) {
      problems.add(
        `the Service is in ${this.namespace}, where a policy would select pods in every namespace; move the workload to a namespace of its own`,
      );
    }
  }

  /** What is wrong with the backend, given the rest of the app. Call it only at synth. */
  public validate(): string[] {
    return this.lookUp().problems.list();
  }

  /** Whether the options name the pods, rather than leave them to the Service. */
  public get namesPods(): boolean {
    return (this.options.workloadSelector ?? this.options.workload) != null;
  }

  /** The Service's name as the mesh knows it from any namespace. */
  public get host(): string {
    return serviceHost(this.namespace, this.serviceName);
  }

  /** Says that a policy will select the pods, so that not knowing them is an error. */
  public requireSelector(): void {
    this.selectorNeeded = true;
  }

  /** Call it only at synth. */
  public resolve(): ResolvedBackend {
    const { problems, backend } = this.lookUp();
    problems.throwIfAny();
    return backend;
  }

  /** The Service as `namespace/name` if it is defined elsewhere, which the checks must be told. Call it only at synth. */
  public externalKey(): string | undefined {
    const isDeclared = this.resolve().targetPort !== undefined && !this.previewedService();
    return isDeclared ? undefined : `${this.namespace}/${this.serviceName}`;
  }

  private previewedService(): Resource | undefined {
    return previewedObjects(this.scope).get('Service', this.namespace, this.serviceName);
  }

  private lookUp(): { problems: Problems; backend: ResolvedBackend } {
    const rendering = Rendering.of(this.scope);
    if (this.cache?.look !== rendering.look) {
      const problems = new Problems(this.scope.node.path);
      const object = this.options.service ? ApiObject.of(this.options.service) : rendering.service(this.namespace, this.serviceName);
      const resource = object ? rendering.resourceOf(object) : this.previewedService();
      const service = resource && isKind(resource, 'Service') ? serviceOf(resource) : undefined;
      this.cache = {
        look: rendering.look,
        problems,
        backend: { ...this.portIn(service, problems), selector: this.selectorIn(service, problems) },
      };
    }
    return this.cache;
  }

  public get label(): string {
    return `Service ${this.namespace}/${this.serviceName}`;
  }

  private portIn(service: Service | undefined, problems: Problems): Omit<ResolvedBackend, 'selector'> {
    const wanted = this.options.serviceRef?.port ?? this.options.port;
    if (!service) return { port: wanted! };

    const { ports } = service;
    const match = wanted == null && ports.length === 1 ? ports[0] : servicePort(service, wanted ?? undefined);
    if (match) {
      this.checkProtocol(match, problems);
      return { port: match.number, targetPort: match.target };
    }

    const available = ports.map(({ number }) => number).join(', ');
    const forwarding = ports.find(({ target }) => target === wanted);
    if (ports.length === 0) {
      problems.add(`${this.label} has no TCP port; add one`);
    } else if (wanted == null) {
      problems.add(`${this.label} has the ports ${available}; set port to one of them`);
    } else if (forwarding) {
      problems.add(`port ${wanted} is the container's port; use ${forwarding.number}, the port of ${this.label} that leads to it`);
    } else {
      problems.add(`${this.label} has no TCP port ${wanted}; use one of ${available}`);
    }
    return { port: 0 };
  }

  private checkProtocol(declared: ServicePort, problems: Problems): void {
    const http2 = protocolOf(declared) === 'http2';
    if (this.protocol === BackendProtocol.GRPC && !http2) {
      problems.add(
        `port ${declared.number} of ${this.label} is not declared as gRPC, so the gateway would speak HTTP/1.1 to it; set its appProtocol to grpc, or name it grpc if it has no appProtocol`,
      );
    } else if (this.protocol === BackendProtocol.WEBSOCKET && http2) {
      problems.add(
        `port ${declared.number} of ${this.label} is declared as HTTP/2, but a WebSocket starts as HTTP/1.1; declare it as http`,
      );
    }
  }

  private selectorIn(service: Service | undefined, problems: Problems): Record<string, string> | undefined {
    const ofService: Record<string, string> = service?.selector ?? {};
    const selector = this.options.workloadSelector ?? this.workloadLabels(problems) ?? ofService;
    if (Object.keys(selector).length === 0) {
      const why = service ? 'selects no pods by label' : 'is not in this app';
      const inRelease = service ? '' : ', or renderForChecks on the release that makes it';
      if (this.selectorNeeded) {
        problems.add(`${this.label} ${why}, so its pods are unknown; set workloadSelector to their labels${inRelease}`);
      }
      return undefined;
    }
    if (Object.entries(selector).some(([key, value]) => Object.hasOwn(ofService, key) && ofService[key] !== value)) {
      problems.add(
        `the workload's labels ${mapKey(selector)} match no pod of ${this.label}, which selects ${mapKey(ofService)}; leave them out to use the Service's`,
      );
    }
    return selector;
  }

  private workloadLabels(problems: Problems): Record<string, string> | undefined {
    const { workload } = this.options;
    if (!workload) return undefined;
    const { matchLabels, matchExpressions } = podSelectorOf(workload);
    if (matchExpressions?.length || Object.keys(matchLabels ?? {}).length === 0) {
      problems.add('workload does not select its pods by plain labels, which is all that Istio can match; set workloadSelector instead');
    }
    const namespaces = workload.toPodSelectorConfig().namespaces?.names ?? [this.namespace];
    if (!namespaces.includes(this.namespace)) {
      problems.add(`workload is in ${namespaces.join(', ')}, where ${this.label} cannot reach it; put both in one namespace`);
    }
    return matchLabels;
  }
}
