// Workloads that move to another service account. A policy that follows them there admits and refuses the same pods as before.
import { Snapshot } from '../../../manifest/snapshot';
import { PRINCIPAL } from '../../../model/mesh/conditions';
import { Account, accountKey, LOCAL_TRUST_DOMAIN, principalText, wildcardMatches } from '../../../model/mesh/principal';
import { blindSpot } from '../../../model/sight';
import { isSerious } from '../../../model/verdict';
import { workloadOf, workloadsByAccount } from '../../../model/workloads';
import { Change, oncePerChange } from '../change';

/** How each attribute names an account. */
const NAMES = new Map<string, (account: Account) => string>([
  [PRINCIPAL, (account) => principalText(LOCAL_TRUST_DOMAIN, account)],
  ['source.serviceAccount', accountKey],
]);

interface AccountMove {
  readonly from: Account;
  readonly to: Account;
  /** Whether no pod keeps the old account. */
  readonly isVacated: boolean;
}

/** The names of the accounts that take over from those which a value of a condition matches. */
export function heirsOf(change: Change, attribute: string, value: string): string[] {
  const nameOf = NAMES.get(attribute);
  if (!nameOf) return [];
  const moves = accountMoves(change).filter(({ from }) => wildcardMatches(value, nameOf(from)));
  return moves.map(({ to }) => nameOf(to));
}

/** Whether a value of a condition names an account that all its pods have left. */
export function namesVacatedAccount(change: Change, attribute: string, value: string): boolean {
  const nameOf = NAMES.get(attribute);
  return nameOf !== undefined && accountMoves(change).some(({ from, isVacated }) => isVacated && nameOf(from) === value);
}

/** It is a move only if every pod of the new account had the old one. Any other would be a new caller. */
const accountMoves = oncePerChange((change): AccountMove[] => {
  const { before, after } = change;
  const moves: AccountMove[] = [];
  for (const [key, workloads] of workloadsByAccount(after)) {
    const earlier = workloads.map(({ resource }) => {
      const predecessor = change.earlier(resource);
      return predecessor && workloadOf(predecessor);
    });
    const [[from], [to]] = [earlier, workloads];
    if (!from || accountKey(from) === key || earlier.some((one) => one?.serviceAccount !== from.serviceAccount)) continue;
    if (mayHaveUnseenPods(after, before, to)) continue;
    const isVacated = !workloadsByAccount(after).has(accountKey(from)) && !mayHaveUnseenPods(before, after, from);
    moves.push({ from, to, isVacated });
  }
  return moves;
});

/** An account that only this version declares comes or goes with its workload. `default` is every pod's that names none. */
function mayHaveUnseenPods(version: Snapshot, other: Snapshot, { namespace, serviceAccount }: Account): boolean {
  if (serviceAccount === 'default') return true;
  const declares = (snapshot: Snapshot): boolean => snapshot.get('ServiceAccount', namespace, serviceAccount) !== undefined;
  if (declares(version) && !declares(other)) return false;
  return isSerious(blindSpot(version, 'Pod', namespace));
}
