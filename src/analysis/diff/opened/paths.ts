// Paths that a proxy refused with a fixed answer, and that now lead to pods.
import { groupBy } from '../../../common/objects';
import { listed } from '../../../common/wording';
import { urlOf } from '../../../model/request';
import { Detector } from '../effect';
import { probesOf } from '../probes';

export const pathsUnblocked: Detector = (change) => {
  const unblocked = probesOf(change).filter(({ wasBlocked }) => wasBlocked);
  return Array.from(
    groupBy(unblocked, ({ before }) => before.decidedBy.by[0]),
    ([blocker, probes]) => {
      // A route may match on a key in the query.
      const urls = [...new Set(probes.map(({ before }) => urlOf({ ...before.request, query: '' })))];
      const requests = probes.every(({ after }) => after.request.token) ? 'requests with a token' : 'requests';
      const outcome = `lets ${requests} reach pods at ${listed(urls, 3)}, where they were ${probes[0].before.decidedBy.text}`;
      return { id: 'path-unblocked', resource: change.later(blocker) ?? blocker, outcome };
    },
  );
};
