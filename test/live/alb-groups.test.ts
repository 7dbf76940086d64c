import { describeLive, useScratch } from '../lab';
import { ALB_CONTROLLER, judgeByController } from '../lab/alb';
import { seededGroups } from '../lab/alb/groups';
import { Judged, loadGroups, writeGroups } from '../recordings/alb';

const SEED = 1;
const TIMEOUT_MS = 600_000;

/** Of several mistakes in a group, the controller may name any. */
const verdictOf = ({ name, members, refusal }: Judged) => ({ name, members, isRefused: refusal !== undefined });

describeLive('groups of Ingresses in the real load balancer controller', ALB_CONTROLLER, () => {
  const scratch = useScratch();

  test(
    'it refuses the groups that the recording says',
    async () => {
      const judged = await judgeByController(seededGroups(SEED), scratch());
      if (process.env.KEELSON_RECORD) writeGroups(judged);
      expect(judged.map(verdictOf)).toEqual(loadGroups().map(verdictOf));
    },
    TIMEOUT_MS,
  );
});
