import { Rule, runRules } from '../../../src/checks/rule';
import { ClusterFacts } from '../../../src/manifest/snapshot';
import { snapshotOf } from '../../snapshot';

export const object = (apiVersion: string, kind: string, name: string, { metadata, ...rest }: any = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, namespace: kind === 'Namespace' ? undefined : 'shop', ...metadata },
});

/** Runs rules on plain manifests. The id of a finding that is unknown ends in a question mark. */
export function judge(rules: readonly Rule[], manifests: any[], facts: ClusterFacts = {}) {
  const findings = runRules(rules, snapshotOf(manifests, facts));
  return {
    ids: findings.map(({ rule, status }) => `${rule.id}${status === 'unknown' ? '?' : ''}`),
    statuses: findings.map(({ status }) => status),
    text: findings.map(({ message }) => message).join('\n'),
  };
}
