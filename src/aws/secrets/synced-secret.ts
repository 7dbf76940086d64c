import { CustomResource, Duration, Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { SyncSpec } from './handler/spec';
import { stableId, SyncProvider } from './provider';
import { checkOptions, checkShape, Shape } from './secret-checks';
import { ClusterAccess, RolloutTargets, SecretSyncOptions } from './secret-props';
import { SecretSource } from './source';
import { dnsSubdomain, nameFromPropOrId } from '../../common/names';
import { Problems } from '../../common/problems';
import { orToken } from '../core/props';
import { warn } from '../core/warn';

/** What a kind of synced Secret decides for itself. */
export interface SyncPlan {
  readonly shape: Shape;
  /** Called only if the props have no problem. */
  source(): SecretSource;
}

export interface SyncedSecretParts {
  readonly secretName: string;
  readonly role: iam.IRole;
  readonly function: lambda.Function;
}

/** Adds below `scope` the custom resource that stands for one Kubernetes Secret. */
export function addSyncedSecret(scope: Construct, props: SecretSyncOptions, planWith: (problems: Problems) => SyncPlan): SyncedSecretParts {
  const problems = new Problems(scope.node.path);
  const name = nameFromPropOrId(problems, 'secretName', props.secretName, scope.node.id, orToken(dnsSubdomain));
  checkOptions(Stack.of(scope), problems, props);
  const plan = planWith(problems);
  checkShape(problems, plan.shape, props.type);
  problems.throwIfAny();

  const { clusterName, namespace, roleName, clusterAccess = ClusterAccess.NAMESPACE_SECRETS } = props;
  const source = plan.source();
  const resyncMinutes = props.resyncInterval?.toMinutes() ?? 60;
  const provider = SyncProvider.of(scope, clusterName, props);
  const secret = { name, source, resyncMinutes, isDatabase: plan.shape.Database !== undefined };
  const { role, prerequisites } = provider.add(scope, secret, { clusterName, namespace, clusterAccess, roleName }, props);

  const spec: SyncSpec = {
    ClusterName: clusterName,
    Namespace: namespace,
    Name: name,
    RoleArn: role.roleArn,
    SecretId: source.id,
    ResyncMinutes: String(resyncMinutes),
    ...plan.shape,
    Type: props.type ?? 'Opaque',
    Labels: props.labels,
    Annotations: props.annotations,
    AdoptExisting: props.adoptExisting ? 'true' : undefined,
    Rollouts: props.rollout && rolloutsOf(props.rollout),
  };
  // Another cluster means another function, and a ServiceToken cannot change, so the cluster is part of the logical id.
  const resource = new CustomResource(scope, `Sync${stableId(scope, clusterName)}`, {
    resourceType: 'Custom::KeelsonKubernetesSecret',
    serviceToken: provider.function.functionArn,
    serviceTimeout: Duration.minutes(15),
    properties: spec,
  });
  resource.node.addDependency(...prerequisites);
  provider.track(resource);
  scope.node.defaultChild = resource;

  if (source.events.length === 0) {
    warn(
      scope,
      'secret-in-other-environment',
      `the source is in another account or region, whose events do not arrive here, so a new value takes up to ${resyncMinutes} minutes; shorten resyncInterval, or use a replica. Another account must also admit the function's role to the secret and its key`,
    );
  }
  return { secretName: name, role, function: provider.function };
}

function rolloutsOf({ deployments = [], statefulSets = [], daemonSets = [] }: RolloutTargets): SyncSpec['Rollouts'] {
  return Object.entries({ Deployment: deployments, StatefulSet: statefulSets, DaemonSet: daemonSets }).flatMap(([Kind, names]) =>
    names.map((Name) => ({ Kind, Name })),
  );
}
