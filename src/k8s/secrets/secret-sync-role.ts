import { Chart, Lazy } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { dnsLabel, dnsSubdomain, nameFromPropOrId } from '../../common/names';
import { Problems } from '../../common/problems';
import { ROLLABLE, secretSyncGroup } from '../../common/secret-sync';
import { emit } from '../core';
import { checkSpelling } from '../core/props';
import { callerOf, CallingWorkload } from '../entrypoint/authorization';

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
   * Deployments, StatefulSets and DaemonSets that may be rolled, each a `MeshedWorkload` or from cdk8s-plus.
   *
   * @default - none
   */
  readonly workloads?: kplus.ISubject[];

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
    const namespace = props.namespace ?? namespaceOf(props.workloads?.[0]) ?? Chart.of(this).namespace!;
    problems.require('namespace', namespace, dnsLabel);
    const lists = ['secretNames', 'deployments', 'statefulSets', 'daemonSets'] as const;
    for (const prop of lists) problems.checkEach(prop, props[prop], dnsSubdomain);
    problems.checkEach('workloads', props.workloads, (subject) => {
      const caller = callerOf(subject);
      // The kind of a MeshedWorkload is known only at synth.
      if (!caller?.workload || (subject.kind !== undefined && !isRollable(subject.kind))) return NOT_ROLLABLE;
      return namespace === undefined || caller.namespace === namespace
        ? undefined
        : `is not in ${namespace}; give its namespace a SecretSyncRole of its own`;
    });
    if (![...lists, 'workloads' as const].some((prop) => props[prop]?.length)) {
      problems.add('the role would allow nothing; list secretNames or workloads');
    }
    problems.throwIfAny();

    const workloads = (props.workloads ?? []).map((subject) => callerOf(subject)!.workload!);
    this.node.addValidation({
      validate: () => workloads.filter(({ kind }) => !isRollable(kind() ?? 'Deployment')).map(({ path }) => `[${path}] ${NOT_ROLLABLE}`),
    });

    const metadata = { name, namespace };
    const apiGroup = 'rbac.authorization.k8s.io';
    const rules = Lazy.any({ produce: () => kplus.k8s.KubeRole.manifest({ rules: rulesFor(props, workloads) }).rules });
    emit(this, 'Resource', { ...kplus.k8s.KubeRole.GVK, metadata, rules });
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

const NOT_ROLLABLE = 'is not a Deployment, StatefulSet or DaemonSet';

function isRollable(kind: string): boolean {
  return Object.hasOwn(ROLLABLE, kind);
}

/** Nothing for a cdk8s-plus workload that names none. */
function namespaceOf(workload: kplus.ISubject | undefined): string | undefined {
  return (workload as kplus.Workload | undefined)?.metadata?.namespace ?? (workload as { namespace?: string } | undefined)?.namespace;
}

function rulesFor(props: SecretSyncRoleProps, workloads: readonly CallingWorkload[]): kplus.k8s.PolicyRule[] {
  const { secretNames, deployments, statefulSets, daemonSets } = props;
  const byName: Record<string, string[] | undefined> = { Deployment: deployments, StatefulSet: statefulSets, DaemonSet: daemonSets };
  const rules: kplus.k8s.PolicyRule[] = [
    // Server-side apply asks for `create` by name, which a POST cannot.
    { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'create', 'patch', 'delete'], resourceNames: secretNames },
    ...Object.entries(ROLLABLE).map(([kind, resource]) => ({
      apiGroups: ['apps'],
      resources: [resource],
      verbs: ['patch'],
      resourceNames: [...workloads.filter((workload) => workload.kind() === kind).map(({ name }) => name), ...(byName[kind] ?? [])],
    })),
  ];
  // A rule that names nothing would cover everything.
  return rules.filter(({ resourceNames }) => resourceNames?.length);
}
