import { Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { dnsLabel, dnsSubdomain, nameFromPropOrId } from '../../common/names';
import { Problems } from '../../common/problems';
import { ROLLABLE, secretSyncGroup } from '../../common/secret-sync';
import { emit } from '../core';
import { checkSpelling } from '../core/props';

/** Properties for `SecretSyncRole`. */
export interface SecretSyncRoleProps {
  /**
   * The namespace of the Secrets and workloads.
   *
   * @default - that of the first of `workloads`, or else that of the cdk8s chart
   */
  readonly namespace?: string;

  /**
   * The name of the Role and its binding.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * The Secrets that may be written. The default access entry covers them already.
   *
   * @default - none
   */
  readonly secretNames?: string[];

  /**
   * cdk8s-plus Deployments, StatefulSets and DaemonSets that may be rolled.
   *
   * @default - none
   */
  readonly workloads?: kplus.Workload[];

  /**
   * Deployments that may be rolled, by name.
   *
   * @default - none
   */
  readonly deployments?: string[];

  /**
   * StatefulSets that may be rolled, by name.
   *
   * @default - none
   */
  readonly statefulSets?: string[];

  /**
   * DaemonSets that may be rolled, by name.
   *
   * @default - none
   */
  readonly daemonSets?: string[];
}

/** Lets the function behind the `aws` submodule's synced Secrets write the named Secrets and roll the named workloads. */
export class SecretSyncRole extends Construct {
  constructor(scope: Construct, id: string, props: SecretSyncRoleProps) {
    super(scope, id);
    checkSpelling(this, 'k8s.SecretSyncRoleProps', props);
    const problems = new Problems(this.node.path);
    const name = nameFromPropOrId(problems, 'name', props.name, id, dnsSubdomain);
    const namespace = props.namespace ?? props.workloads?.[0]?.metadata?.namespace ?? Chart.of(this).namespace!;
    problems.require('namespace', namespace, dnsLabel);
    const lists = ['secretNames', 'deployments', 'statefulSets', 'daemonSets'] as const;
    for (const prop of lists) problems.checkEach(prop, props[prop], dnsSubdomain);
    problems.checkEach('workloads', props.workloads, (workload) => {
      if (!Object.hasOwn(ROLLABLE, workload.kind)) return 'is not a Deployment, StatefulSet or DaemonSet';
      return namespace === undefined || (workload.metadata.namespace ?? 'default') === namespace
        ? undefined
        : `is not in ${namespace}; give its namespace a SecretSyncRole of its own`;
    });
    if (![...lists, 'workloads' as const].some((prop) => props[prop]?.length)) {
      problems.add('the role would allow nothing; list secretNames or workloads');
    }
    problems.throwIfAny();

    const { workloads = [], deployments, statefulSets, daemonSets } = props;
    const byName: Record<string, string[] | undefined> = { Deployment: deployments, StatefulSet: statefulSets, DaemonSet: daemonSets };
    const rules: kplus.k8s.PolicyRule[] = [
      // Server-side apply asks for `create` by name, which a POST cannot.
      { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'create', 'patch', 'delete'], resourceNames: props.secretNames },
      ...Object.entries(ROLLABLE).map(([kind, resource]) => ({
        apiGroups: ['apps'],
        resources: [resource],
        verbs: ['patch'],
        resourceNames: [
          ...workloads.filter((workload) => workload.kind === kind).map((workload) => workload.name),
          ...(byName[kind] ?? []),
        ],
      })),
    ];
    const metadata = { name, namespace };
    const apiGroup = 'rbac.authorization.k8s.io';
    // A rule that names nothing would cover everything.
    emit(this, 'Resource', kplus.k8s.KubeRole.manifest({ metadata, rules: rules.filter(({ resourceNames }) => resourceNames?.length) }));
    emit(
      this,
      'Binding',
      kplus.k8s.KubeRoleBinding.manifest({
        metadata,
        roleRef: { apiGroup, kind: 'Role', name },
        subjects: [{ apiGroup, kind: 'Group', name: secretSyncGroup(namespace) }],
      }),
    );
  }
}
