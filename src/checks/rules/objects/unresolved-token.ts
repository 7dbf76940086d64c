import { show } from '../../../common/problems';
import { placeholderProblem } from '../../../common/tokens';
import { search } from '../../../manifest/search';
import { Rule } from '../../rule';

export const unresolvedToken: Rule = {
  id: 'unresolved-token',
  severity: 'error',
  fatal: true,
  summary: 'No AWS CDK token, and no text left by a failed lookup, reaches a manifest.',
  consequence: 'the cluster would get the placeholder instead of the value',
  *check(snapshot) {
    for (const resource of snapshot.resources) {
      for (const { path, value, why } of search(resource.manifest, placeholderProblem)) {
        // What is around a placeholder in a Secret may be real.
        const shown = resource.kind === 'Secret' ? 'a placeholder' : show(value);
        yield { resource, problem: `has ${shown} at ${path}`, remedy: `it ${why}` };
      }
    }
  },
};
