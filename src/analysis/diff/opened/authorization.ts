// What the mesh's policies let through after a change, and did not before.
import { avoids, beyond, Case, casesOf, caseText, conditionText, mayShareRequest, unmetBy } from './cases';
import { movedCases, Moves, movesOf } from './moves';
import { admitsNothing } from './network';
import { Opening } from './opening';
import { subjectsOf } from './subjects';
import { newlyTrusted } from './trust';
import { memoize } from '../../../common/memoize';
import { listed } from '../../../common/wording';
import { AUTHORIZATION_POLICY } from '../../../manifest/kinds';
import { Snapshot } from '../../../manifest/snapshot';
import { highest } from '../../../model/hosts';
import { actionOf, AuthorizationPolicy, isEnforced } from '../../../model/mesh/clauses';
import { Condition, HOST, needsToken } from '../../../model/mesh/conditions';
import { policyGroupsOn } from '../../../model/mesh/policies';
import { Change } from '../change';

export interface MeshOpening extends Opening {
  /** Whether it is a token that is no longer demanded, rather than a caller that is new. */
  readonly isOfToken: boolean;
}

type Found = Omit<MeshOpening, 'subject'>;
type PolicyGroup = readonly AuthorizationPolicy[];

export function meshOpenings(change: Change): MeshOpening[] {
  const { before, after } = change;
  // Many workloads share their policies, which are compared once.
  const compare = memoize((movesAsJson: string, split: number, ...groups: PolicyGroup[]): Found[] => {
    const moves: Moves = JSON.parse(movesAsJson);
    const [earlier, later] = [groups.slice(0, split), groups.slice(split)].map((some) => some.flat().filter(isEnforced));
    return [...newlyAllowed(change, earlier, later, moves), ...noLongerRefused(change, earlier, later, moves)];
  });

  return subjectsOf(change).flatMap((subject) => {
    if (subject.isNew || admitsNothing(change, subject)) return [];
    const earlier = policyGroupsOn(before, AUTHORIZATION_POLICY, subject.before);
    const later = policyGroupsOn(after, AUTHORIZATION_POLICY, subject.after);
    const ofPolicies = compare(JSON.stringify(movesOf(change, subject)), earlier.length, ...earlier, ...later);
    const ofIssuers = newlyTrusted(change, subject).map((opening) => ({ ...opening, isOfToken: true }));
    return [...ofPolicies.map((found) => ({ subject, ...found })), ...ofIssuers];
  });
}

function withAction(policies: PolicyGroup, action: string): AuthorizationPolicy[] {
  return policies.filter((policy) => actionOf(policy) === action);
}

function casesIn(snapshot: Snapshot, policies: PolicyGroup): Case[] {
  return policies.flatMap((policy) => casesOf(snapshot, policy));
}

function mentionsToken({ conditions }: Case): boolean {
  return conditions.some(needsToken);
}

/** Pods without an ALLOW policy take every call. */
function newlyAllowed(change: Change, earlierPolicies: PolicyGroup, laterPolicies: PolicyGroup, moves: Moves): Found[] {
  const [allowing, stillAllowing] = [earlierPolicies, laterPolicies].map((policies) => withAction(policies, 'ALLOW'));
  if (allowing.length === 0) return [];
  const earlier = casesIn(change.before, allowing);
  if (stillAllowing.length === 0) {
    if (earlier.some(({ conditions }) => conditions.length === 0)) return [];
    const by = change.later(allowing[0]) ?? allowing[0];
    return [{ by, what: 'any caller, as no ALLOW policy is left', isOfToken: earlier.length > 0 && earlier.every(mentionsToken) }];
  }

  const unmatched = beyond(casesIn(change.after, stillAllowing), earlier);
  if (unmatched.length === 0) return [];
  const known = [...earlier, ...movedCases(change, earlier, moves)];
  const gained = beyond(unmatched, known);
  const tokenless = known.map((one) => ({ ...one, conditions: one.conditions.filter((condition) => !needsToken(condition)) }));
  return gained.map((one) => ({ by: one.policy, what: caseText(one), isOfToken: beyond([one], tokenless).length === 0 }));
}

/** A CUSTOM policy hands requests to an authorizer, such as a login proxy, that may refuse them. */
function noLongerRefused(change: Change, earlierPolicies: PolicyGroup, laterPolicies: PolicyGroup, moves: Moves): Found[] {
  const allowing = withAction(laterPolicies, 'ALLOW');
  const mayBeAllowed = (one: Case): boolean =>
    allowing.length === 0 || casesIn(change.after, allowing).some((allowed) => mayShareRequest(one, allowed));

  return ['DENY', 'CUSTOM'].flatMap((action) => {
    const later = casesIn(change.after, withAction(laterPolicies, action));
    const earlier = movedCases(change, casesIn(change.before, withAction(earlierPolicies, action)), moves);
    const lifted = beyond(earlier, later).filter(mayBeAllowed);
    return lifted.map((one): Found => {
      const by = change.later(one.policy) ?? one.policy;
      if (mentionsToken(one)) return { by, what: exemptionText(one, later.filter(mentionsToken)), isOfToken: true };
      return { by, what: `no longer always ${action === 'DENY' ? 'denied' : 'sent to an authorizer'}: ${caseText(one)}`, isOfToken: false };
    });
  });
}

/** Tells what the demand for a token that is most like an earlier one leaves out. */
function exemptionText(earlier: Case, later: readonly Case[]): string {
  const gaps = later.map((one) => unmetBy(earlier.conditions, one));
  const isForeign = ({ attribute }: Condition): boolean => !earlier.conditions.some((condition) => condition.attribute === attribute);
  const [nearest = []] = highest(gaps, (gap) => -gap.length - gap.filter(isForeign).length);
  if (nearest.length === 0 || nearest.some(({ values }) => values.length > 0)) {
    const hosts = earlier.conditions.filter(({ attribute }) => attribute === HOST).flatMap(({ values }) => values);
    const names = hosts.filter((host) => !host.endsWith(':*'));
    return `requests ${names.length > 0 ? `for ${listed(names)} ` : ''}that needed a token need none`;
  }

  const exemptions = nearest.map(({ attribute, notValues }) => {
    const alike = earlier.conditions.filter((condition) => condition.attribute === attribute);
    return conditionText({ attribute, values: notValues.filter((value) => !avoids(alike, value)), notValues: [] });
  });
  return `${exemptions.join('; ')} ${nearest.some(needsToken) ? 'is now accepted' : 'now needs no token'}`;
}
