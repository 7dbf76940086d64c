import { originText } from '../../../manifest/origin';
import { Rule } from '../../rule';

export const duplicateObject: Rule = {
  id: 'duplicate-object',
  severity: 'error',
  fatal: true,
  summary: 'No two objects have the same kind, namespace and name.',
  consequence: 'one would overwrite the other',
  *check(snapshot) {
    for (const [first, ...others] of snapshot.byIdentity.values()) {
      for (const resource of others) {
        yield { resource, problem: `is also declared at [${originText(first.origin)}]`, remedy: 'rename or remove one of them' };
      }
    }
  },
};
