import { WRONG_TYPE } from '../../../manifest/acknowledgements';
import { fieldOf } from '../../../manifest/resource';
import { Rule } from '../../rule';

export const wrongType: Rule = {
  id: WRONG_TYPE,
  severity: 'error',
  summary: 'Each field has the type that its schema demands. The command line treats a wrong type as unreadable input, and exits with 2.',
  consequence: 'the API server would refuse it',
  *check(snapshot) {
    for (const resource of snapshot.resources) {
      for (const misfit of resource.misfits) {
        yield { resource, problem: `has a field of the wrong type: ${fieldOf(resource, misfit)} ${misfit.problem}`, remedy: misfit.remedy };
      }
    }
  },
};
