import { Rule, runRules } from '../../../src/checks/rule';
import { admit } from '../../../src/manifest/admit';
import { Snapshot } from '../../../src/manifest/snapshot';

/** Like `judge`, for rules that mind which file of a repository an object is in. */
export function judgeFiles(rules: readonly Rule[], files: Record<string, object[]>) {
  const entries = Object.entries(files).flatMap(([file, manifests]) =>
    manifests.map((manifest) => ({
      manifest: JSON.parse(JSON.stringify(manifest)),
      origin: { file: `/fleet/${file}`, line: 1 },
      defaultNamespace: 'default',
      assumedScope: 'Namespaced' as const,
    })),
  );
  const findings = runRules(rules, new Snapshot(admit(entries)));
  return {
    ids: findings.map(({ rule, status }) => `${rule.id}${status === 'unknown' ? '?' : ''}`),
    text: findings.map(({ message }) => message).join('\n'),
  };
}
