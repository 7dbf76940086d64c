import { Construct } from 'constructs';
import { accountId, addAccount, addGrant } from './iam';
import { checkRoles, grantRoles } from './roles';
import { CNRM, projectId, Site } from './site';
import { KubernetesServiceAccountRef, WorkloadIdentityBindingProps } from './workload-identity-props';
import { workloadPoolOf } from './workload-pool';
import { dnsLabel, dnsSubdomain } from '../common/names';
import { Problems, show } from '../common/problems';
import { checkSpelling } from '../k8s/core/props';

const ANNOTATION = 'iam.gke.io/gcp-service-account';

/** A Google service account with roles, which the pods of one Kubernetes ServiceAccount act as without a key. */
export class WorkloadIdentityBinding extends Construct {
  /** The address of the Google service account. */
  public readonly serviceAccountEmail: string;

  /** The annotations that the Kubernetes ServiceAccount needs. */
  public readonly annotations: Record<string, string>;

  constructor(scope: Construct, id: string, props: WorkloadIdentityBindingProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.WorkloadIdentityBindingProps', props);
    const problems = new Problems(this.node.path);
    const site = new Site(this, props, problems, accountId);
    const subject = subjectOf(problems, props);
    problems.check('clusterProject', props.clusterProject, projectId);
    const pool = workloadPoolOf(this, problems, props.clusterProject ?? site.project, props.workloadPool);
    checkRoles(problems, props);
    problems.throwIfAny();

    const account = addAccount(site, 'Resource', site.name, site.resourceId, `Workload ${site.name}`);
    addGrant(site, {
      member: `serviceAccount:${pool}[${subject?.namespace}/${subject?.name}]`,
      role: 'roles/iam.workloadIdentityUser',
      resourceRef: { apiVersion: `iam.${CNRM}/v1beta1`, kind: 'IAMServiceAccount', name: site.name },
    });
    grantRoles(site, account, props);
    this.serviceAccountEmail = account.email;
    this.annotations = { [ANNOTATION]: account.email };
    props.serviceAccount?.metadata.addAnnotation(ANNOTATION, account.email);
  }
}

function subjectOf(
  problems: Problems,
  { serviceAccount, serviceAccountRef }: WorkloadIdentityBindingProps,
): Partial<KubernetesServiceAccountRef> | undefined {
  if (serviceAccountRef && !serviceAccount) {
    problems.require('serviceAccountRef.namespace', serviceAccountRef.namespace, dnsLabel);
    problems.require('serviceAccountRef.name', serviceAccountRef.name, dnsSubdomain);
    return serviceAccountRef;
  }
  if (!serviceAccount || serviceAccountRef) {
    problems.add('give exactly one of serviceAccount and serviceAccountRef');
    return undefined;
  }
  if (typeof serviceAccount.metadata?.addAnnotation !== 'function') {
    problems.add('serviceAccount is not a ServiceAccount that can be annotated; use serviceAccountRef for one that is defined elsewhere');
    return undefined;
  }
  const { namespace, annotations } = serviceAccount.metadata.toJson();
  if (!namespace) problems.add('serviceAccount has no namespace, which is part of its identity; set one on it or on its chart');
  if (annotations?.[ANNOTATION]) {
    problems.add(`serviceAccount already acts as ${show(annotations[ANNOTATION])}; give that account the roles`);
  }
  return { namespace, name: serviceAccount.name };
}
