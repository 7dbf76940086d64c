import { Judged, loadGroups } from '../../recordings/alb';
import { refusalsOf } from '../../recordings/alb/replay';

/** Refusals that something outside Git could avert: a subnet in a Local Zone, a Service, or a key of a Secret. */
const RESTS_ON_THE_UNSEEN = /subnets count less than minimal|Service ".*" not found|missing clientSecret/;

const groups = loadGroups().map((group) => ({ ...group, statuses: refusalsOf(group).map(({ status }) => status) }));
const built = groups.filter(({ refusal }) => refusal === undefined);
const refused = groups.filter(({ refusal }) => refusal !== undefined);
const restsOnTheUnseen = ({ refusal }: Judged) => RESTS_ON_THE_UNSEEN.test(refusal!);

describe('against the recorded load balancer controller', () => {
  test('the recording has hundreds of groups of either kind', () => {
    expect(Math.min(built.length, refused.length)).toBeGreaterThan(400);
  });

  test('no group that it builds is said to be refused', () => {
    expect(built.filter(({ statuses }) => statuses.length > 0)).toEqual([]);
  });

  test('a group that it refuses for its manifests alone is an error', () => {
    expect(refused.filter((group) => !restsOnTheUnseen(group) && !group.statuses.includes('error'))).toEqual([]);
  });

  test('any other group that it refuses draws a warning at least', () => {
    const others = refused.filter(restsOnTheUnseen);
    expect(others).not.toEqual([]);
    expect(others.filter(({ statuses }) => statuses.every((status) => status === 'unknown'))).toEqual([]);
  });
});
