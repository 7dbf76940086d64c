import { Construct } from 'constructs';
import { Problems, show } from '../common/problems';
import { warn } from '../k8s/core';

const SUFFIX = '.svc.id.goog';

/** The pool of a project's clusters. A cluster and the grants to its pods must name the same one. */
export function workloadPoolOf(scope: Construct, problems: Problems, project: string, given: string | undefined): string {
  const asTyped = `${project}${SUFFIX}`;
  // As in an account's address, the project `domain:name` is written `name.domain`.
  const dotted = `${String(project).split(':').reverse().join('.')}${SUFFIX}`;
  const candidates = [...new Set([dotted, asTyped])];
  problems.check('workloadPool', given, (pool) =>
    candidates.includes(pool) ? undefined : `is not the pool of the project ${show(project)}; use ${candidates.join(' or ')}`,
  );
  if (given == null && candidates.length > 1) {
    const lookUp = 'look up workloadIdentityConfig.workloadPool on a cluster of that project, and set workloadPool to it';
    warn(
      scope,
      'gcp-workload-pool',
      `the pool of the domain-scoped project ${show(project)} is taken to be ${dotted}, but may be ${asTyped}; ${lookUp}`,
    );
  }
  return given ?? dotted;
}
