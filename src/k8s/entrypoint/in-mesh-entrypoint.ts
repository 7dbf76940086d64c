import { ApiObject, Lazy } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { BackendProtocol } from './alb-props';
import { aCaller, callerOf, principal } from './authorization';
import { DeclaredBackend } from './backend';
import { BackendOptions } from './backend-props';
import { Callers } from './callers';
import { checkMesh } from './ingress';
import { ServicePolicies } from './policies';
import { dnsLabel, nameFromPropOrId } from '../../common/names';
import { Problems } from '../../common/problems';
import { CALLED_SERVICE } from '../../model/calls';
import { EXTERNAL_SERVICES } from '../../model/sight';
import { checkSpelling } from '../core/props';
import { IMeshFoundation } from '../mesh-contract/mesh';

/** Properties for `InMeshEntrypoint`. */
export interface InMeshEntrypointProps extends BackendOptions {
  /** The mesh that the Service's pods and their callers are in. */
  readonly mesh: IMeshFoundation;

  /**
   * The name of the policies.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * Callers that are not in this app, as `cluster.local/ns/jobs/sa/report` or `cluster.local/ns/jobs/sa/*`.
   *
   * @default - only those that are passed to `allowFrom`
   */
  readonly extraPrincipals?: string[];
}

/** Opens a Service to listed callers inside the mesh, and shuts out all others. No load balancer leads to it. */
export class InMeshEntrypoint extends Construct {
  /** The policy that says who may call the Service. */
  public readonly authorizationPolicy: ApiObject;

  private readonly callers: Callers;

  constructor(scope: Construct, id: string, props: InMeshEntrypointProps) {
    super(scope, id);
    checkSpelling(this, 'k8s.InMeshEntrypointProps', props);
    const problems = new Problems(this.node.path);
    const name = nameFromPropOrId(problems, 'name', props.name, id, dnsLabel);
    checkMesh(problems, props.mesh);
    problems.checkEach('extraPrincipals', props.extraPrincipals, principal);
    const home = new DeclaredBackend(this, props, problems, BackendProtocol.HTTP, props.mesh);
    problems.throwIfAny();

    const metadata = { name, namespace: home.namespace };
    this.callers = new Callers({ scope: this, mesh: props.mesh, metadata, egress: () => [policies.toEgressRule()] }, props.extraPrincipals);
    const policies: ServicePolicies = new ServicePolicies(
      { scope: this, name, home, authorize: true, callers: () => this.callers.principals() },
      home,
    );
    this.authorizationPolicy = policies.authorizationPolicy!;
    annotateWithService(this.authorizationPolicy, home);
    this.node.addValidation({
      validate: () => [
        ...policies.validate(),
        ...(this.callers.principals().length > 0
          ? []
          : ['nobody may call the Service; pass each caller to allowFrom, or list extraPrincipals']),
      ],
    });
  }

  /**
   * Lets a caller inside the mesh call the Service.
   *
   * @param caller a `MeshedWorkload`, or a cdk8s-plus workload or service account
   */
  public allowFrom(caller: kplus.ISubject): void {
    const problems = new Problems(this.node.path);
    problems.require('caller', caller, aCaller('extraPrincipals'));
    problems.throwIfAny();
    this.callers.add(callerOf(caller)!);
  }
}

/** No route names the Service, so the policy tells the checks which it is, and whether to expect it among the manifests. */
function annotateWithService({ metadata }: ApiObject, backend: DeclaredBackend): void {
  metadata.addAnnotation(CALLED_SERVICE, Lazy.any({ produce: () => `${backend.serviceName}:${backend.resolve().port}` }));
  metadata.addAnnotation(EXTERNAL_SERVICES, Lazy.any({ produce: () => backend.externalKey() }));
}
