import * as security from '#imports/security.istio.io';
import { Lazy } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { NamedPods } from './named-pods';
import { AllowToOptions } from './workload-props';
import { uniqueBy } from '../../common/objects';
import { LIMITED_CALL } from '../../manifest/intents';
import { ServicePort as DeclaredPort } from '../../manifest/types';
import { dataPlaneOf } from '../../model/mesh/data-plane';
import { decodeUnreserved } from '../../model/mesh/paths';
import { protocolOf } from '../../model/mesh/protocols';
import { backendsOf, Service, serviceAt, ServicePort, workloadsBehind } from '../../model/services';
import { emitIfNeeded } from '../core/emit';
import { inventoryOf } from '../core/inventory';
import { principalInMesh } from '../entrypoint/authorization';
import { stem } from '../entrypoint/match';
import { IMeshFoundation } from '../mesh-contract/mesh';
import { networkPort, podsIn, whenDeniedByDefault } from '../namespace/default-deny';
import { egressToWaypoint, ingressFromWaypoint, withTunnel } from '../waypoint/network';
import { followDataPlane } from '../waypoint/policies';

/** One `allowTo` of a Service. */
export interface Permission extends AllowToOptions {
  /** The Service's port; absent for all of them. */
  readonly port?: number;
}

/** What one workload may ask of one Service, and the policies that say so at the Service's end. Only the constructor runs before synth. */
export class ServiceCall {
  /** `namespace/name`. */
  public readonly key: string;
  private readonly permissions: Permission[] = [];

  constructor(
    private readonly scope: Construct,
    private readonly mesh: IMeshFoundation,
    private readonly caller: NamedPods,
    private readonly callee: { readonly namespace: string; readonly name: string },
  ) {
    const { namespace, name } = callee;
    this.key = `${namespace}/${name}`;
    const metadata = { name: `${caller.namespace}.${caller.label}.to.${name}`, namespace };

    const annotations = { [LIMITED_CALL]: Lazy.any({ produce: () => (this.permissions.some(isLimited) ? 'true' : undefined) }) };
    const head = { ...security.AuthorizationPolicy.GVK, metadata: { ...metadata, annotations } };
    const policy = emitIfNeeded(scope, `AuthorizationPolicy:${namespace}.${name}`, head, () => this.authorizationPolicy());
    followDataPlane(policy, 'ALLOW', { mesh, namespace, serviceName: name });
    whenDeniedByDefault(scope, namespace, () => {
      emitIfNeeded(scope, `NetworkPolicy:${namespace}.${name}`, { ...k8s.KubeNetworkPolicy.GVK, metadata }, () => this.networkPolicy());
    });
  }

  public permit(permission: Permission): void {
    this.permissions.push(permission);
  }

  public problems(): string[] {
    const { service } = this;
    if (!service) return [];
    if (service.type === 'ExternalName') {
      return [`the Service ${this.key} is another name for ${service.resource.spec.externalName}; allow that, with Peer.host or Peer.cidr`];
    }
    return this.permissions.flatMap((permission) => this.portProblem(service, permission) ?? this.limitProblem(service, permission) ?? []);
  }

  /** The caller's end. Of a Service that is out of sight, neither the pods nor their ports are known. */
  public egressRules(): k8s.NetworkPolicyEgressRule[] {
    const { service, callee } = this;
    const direct = { to: [podsIn(callee.namespace, service?.selector)], ports: service && this.networkPorts(service) };
    return [direct, ...egressToWaypoint(this.scope, callee.namespace, callee.name)];
  }

  public get isInSight(): boolean {
    return this.service !== undefined;
  }

  /** Whether a policy admits the caller by its service account. */
  public get namesAccount(): boolean {
    return this.authorizationPolicy() !== undefined;
  }

  private get service(): Service | undefined {
    return serviceAt(inventoryOf(this.scope), this.key);
  }

  private portProblem(service: Service, { port }: Permission): string | undefined {
    const declared = service.resource.spec.ports ?? [];
    if (port === undefined || declared.some((one) => one.port === port)) return undefined;
    const forwarding = declared.find(({ targetPort }) => targetPort === port);
    if (forwarding) return `${port} is the container's port; use ${forwarding.port}, the port of the Service ${this.key} that leads to it`;
    return `the Service ${this.key} has no port ${port}; use one of ${declared.map((one) => one.port).join(', ')}`;
  }

  private limitProblem(service: Service, permission: Permission): string | undefined {
    if (!isLimited(permission)) return undefined;
    const unenforced = `nothing would enforce methods or pathPrefixes at the Service ${this.key}`;
    if (!service.selector) return `${unenforced}, which selects no pods; leave them out`;
    if (service.namespace === this.mesh.namespace) return `${unenforced}, where a policy would cover every namespace; move it`;
    if (this.workloadsOutsideMesh(service) > 0) return `${unenforced}, which has pods without a sidecar; join them to the mesh`;
    if (tcpPortsFor(service, permission).length > 0) return undefined;
    return `${unenforced}, whose port Istio treats as plain TCP; leave them out, or name the port http or grpc`;
  }

  private workloadsOutsideMesh(service: Service): number {
    const inventory = inventoryOf(this.scope);
    return workloadsBehind(inventory, service).filter((workload) => dataPlaneOf(inventory, workload).mode === 'none').length;
  }

  /** Absent for a headless Service that lists no port, whose pods are dialled on any. */
  private networkPorts(service: Service): k8s.NetworkPolicyPort[] | undefined {
    const isPermitted = ({ port, protocol = 'TCP' }: DeclaredPort): boolean =>
      this.permissions.some((permission) => {
        if (isLimited(permission)) return protocol === 'TCP' && tcpPortsFor(service, permission).some(({ number }) => number === port);
        return (permission.port ?? port) === port;
      });
    const declared = (service.resource.spec.ports ?? []).filter(isPermitted);
    const ports = declared.map(({ port, targetPort, protocol }) => networkPort(targetPort || port!, protocol));
    const distinct = ports.length > 0 ? uniqueBy(ports, (port) => JSON.stringify(port)) : undefined;
    // Only the AuthorizationPolicy can narrow the tunnel to these ports.
    return this.takesPolicy(service) ? withTunnel(this.mesh, distinct) : distinct;
  }

  private networkPolicy(): object | undefined {
    const { service, caller } = this;
    if (!service?.selector) return undefined;
    return k8s.KubeNetworkPolicy.manifest({
      spec: {
        podSelector: { matchLabels: service.selector },
        policyTypes: ['Ingress'],
        ingress: [
          { from: [podsIn(caller.namespace, caller.selector.matchLabels)], ports: this.networkPorts(service) },
          ...ingressFromWaypoint(this.scope, this.callee.namespace, this.callee.name),
        ],
      },
    });
  }

  /** Pods outside the mesh would ignore an AuthorizationPolicy, and in the mesh's own namespace it would select pods in every other. */
  private takesPolicy(service: Service): boolean {
    if (!service.selector || service.namespace === this.mesh.namespace) return false;
    const unmeshed = this.workloadsOutsideMesh(service);
    return unmeshed === 0 || unmeshed < workloadsBehind(inventoryOf(this.scope), service).length;
  }

  private authorizationPolicy(): object | undefined {
    const { service } = this;
    if (!service || !this.takesPolicy(service)) return undefined;

    const operations = this.permissions.flatMap((permission) => this.operationOf(service, permission) ?? []);
    if (operations.length === 0) return undefined;
    const from = [{ source: { principals: [principalInMesh(this.mesh, this.caller)] } }];
    // Istio drops a whole rule that has an HTTP condition from a TCP port, so each operation has a rule of its own.
    const rules = inFixedOrder(operations).map((operation) => ({ from, to: hasCondition(operation) ? [{ operation }] : undefined }));
    return security.AuthorizationPolicy.manifest({
      spec: { selector: { matchLabels: service.selector }, action: security.AuthorizationPolicySpecAction.ALLOW, rules },
    });
  }

  /** Nothing for UDP, which passes by the sidecar. */
  private operationOf(service: Service, permission: Permission): Operation | undefined {
    const ports = tcpPortsFor(service, permission);
    if (ports.length === 0 && service.resource.spec.ports?.length) return undefined;

    const { methods, pathPrefixes } = permission;
    return {
      ports: this.containerPorts(service, ports),
      methods: methods && sorted(methods),
      paths: pathPrefixes && sorted(pathPrefixes.flatMap(pathsBelow)),
    };
  }

  /** Istio knows a container's port only by number. Absent if a name cannot be looked up, since the pods are out of sight. */
  private containerPorts(service: Service, ports: readonly ServicePort[]): string[] | undefined {
    const numbers = ports.map((port) => {
      if (typeof port.target === 'number') return [port.target];
      return backendsOf(inventoryOf(this.scope), { service, port }).map((backend) => backend.port);
    });
    const areAllKnown = numbers.length > 0 && numbers.every((found) => found.length > 0);
    return areAllKnown ? sorted(numbers.flat().map(String)) : undefined;
  }
}

type Operation = security.AuthorizationPolicySpecRulesToOperation;

function isLimited({ methods, pathPrefixes }: Permission): boolean {
  return methods != null || pathPrefixes != null;
}

/** The Service's TCP ports that a permission opens. Limits on requests leave out those that carry no requests. */
function tcpPortsFor(service: Service, permission: Permission): ServicePort[] {
  const named = service.ports.filter(({ number }) => (permission.port ?? number) === number);
  return isLimited(permission) ? named.filter((port) => protocolOf(port) !== 'tcp') : named;
}

function pathsBelow(prefix: string): string[] {
  const path = stem(decodeUnreserved(prefix));
  return path === '' ? ['/*'] : [path, `${path}/*`];
}

function hasCondition(operation: Operation): boolean {
  return Object.values(operation).some((condition) => condition !== undefined);
}

function sorted(texts: readonly string[]): string[] {
  return [...new Set(texts)].sort();
}

/** The output must not depend on the order of the calls. */
function inFixedOrder(operations: readonly Operation[]): Operation[] {
  return sorted(operations.map((operation) => JSON.stringify(operation))).map((text) => JSON.parse(text));
}
