import { ApiObject, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';
import { checkFirst } from './arguments';
import { AllowedRegistriesProps } from './props';
import { matching } from '../../common/formats';
import { show } from '../../common/problems';
import { checkSpellingFirst } from '../../k8s/core/props';
import { Condition } from '../condition';
import { Field } from '../field';
import { Guardrail } from '../guardrail';
import { GuardedKind } from '../guardrail-props';
import { requireList } from '../operands';

const kindsOf = (apiGroup: string, ...kinds: string[]): GuardedKind[] => kinds.map((kind) => ({ apiGroup, kind }));

/** Pod comes first, as the constructor patches its rule. */
const WORKLOADS = [
  ...kindsOf('', 'Pod', 'ReplicationController'),
  ...kindsOf('apps', 'DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'),
  ...kindsOf('batch', 'CronJob', 'Job'),
  ...kindsOf('argoproj.io', 'Rollout'),
];
const POD_SPECS = ['spec', 'spec.template.spec', 'spec.jobTemplate.spec.template.spec'];
const CONTAINERS = ['containers', 'initContainers', 'ephemeralContainers'];

/** A first part without a dot or a port is not a host, but a user of Docker Hub. */
const registry = matching(
  /^(localhost(:\d+)?|[a-z0-9-]+((\.[a-z0-9-]+)+(:\d+)?|:\d+))(\/[a-z0-9][a-z0-9._-]*)*$/,
  'a registry such as registry.example.com or docker.io/example, without a scheme, wildcard, tag or final "/"',
);

/** Every image of every pod and workload comes from one of the listed registries, and its name includes the registry. */
export class AllowedRegistries extends Guardrail {
  constructor(scope: Construct, id: string, props: AllowedRegistriesProps) {
    checkSpellingFirst(scope, id, 'guardrails.AllowedRegistriesProps', props);
    checkFirst(scope, id, (problems) => requireList(problems, 'registries', props?.registries, registry));
    super(scope, id, {
      ...props,
      kinds: WORKLOADS,
      condition: everyImageMatches(`^(${props.registries.map(startOfImage).join('|')})`),
      message: `use images whose full names start with one of ${show(props.registries)}`,
    });
    // `kubectl debug` writes to a subresource, which a rule for pods does not match. Gatekeeper's webhook lists it already.
    const policy = this.node.tryFindChild('Policy');
    if (policy) {
      ApiObject.of(policy).addJsonPatch(JsonPatch.add('/spec/matchConstraints/resourceRules/0/resources/-', 'pods/ephemeralcontainers'));
    }
  }
}

/** The separator keeps out longer hosts and paths. After a bare host, ":" would start a port and not a tag. */
function startOfImage(allowed: string): string {
  return allowed.replace(/\./g, '[.]') + (allowed.includes('/') ? '[/:@]' : '/');
}

function everyImageMatches(pattern: string): Condition {
  const allowed = (path: string): Condition => Condition.matches(Field.element(path), pattern);
  const each = (path: string, condition: Condition): Condition =>
    Condition.ifPresent(Field.path(path), Condition.every(Field.path(path), condition));
  return Condition.allOf(
    POD_SPECS.flatMap((spec) => [
      ...CONTAINERS.map((list) => each(`${spec}.${list}`, allowed('image'))),
      each(`${spec}.volumes`, Condition.ifPresent(Field.element('image'), allowed('image.reference'))),
    ]),
  );
}
