import { CRD } from '../../../manifest/kinds';
import { cite } from '../../../manifest/resource';
import { isLater, STAGES } from '../../../manifest/stages';
import { Rule } from '../../rule';

export const stagedBeforeCrd: Rule = {
  id: 'staged-before-crd',
  severity: 'error',
  summary: 'A custom resource is in a later stage than its CRD.',
  consequence: 'an empty cluster may not know its kind when it is applied',
  *check(snapshot) {
    for (const crd of snapshot.ofKind(CRD)) {
      if (!crd.stage) continue;
      const { names, group } = crd.spec;
      const next = STAGES[STAGES.indexOf(crd.stage) + 1];
      for (const resource of snapshot.ofKind(`${names?.kind}.${group}`)) {
        if (!resource.stage || isLater(resource.stage, crd.stage)) continue;
        yield {
          resource,
          problem: `is in the stage ${resource.stage}, no later than ${cite(crd)} in ${crd.stage}`,
          remedy: `move ${next ? `it to ${next} or later, or ` : ''}the CRD earlier, with Staging.assign`,
        };
      }
    }
  },
};
