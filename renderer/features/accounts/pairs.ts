import type { RuleEnds, RuleStatus } from '../../../shared/accounts';
import { uniqueBy } from '../../../shared/collections';
import { useOverview } from '../../data/library';

export interface Account {
  key: string;
  name: string;
}

/** Two accounts, and the saved rules between them: none, one, or one each way. */
export interface Pair {
  id: string;
  first: Account;
  second: Account;
  rules: RuleStatus[];
}

/** `forth` is from the pair's first account to its second. */
export type Way = 'both' | 'forth' | 'back';

/** A rule covers an account in every Desktop folder, so one that is in several is there once. */
export function useAccounts(): Account[] {
  const profiles = uniqueBy(useOverview().profiles, ({ key }) => key);
  return profiles.map(({ key, name, twin }) => ({ key, name: twin?.accountName ?? name }));
}

export const hasEnds = (rule: RuleEnds, { from, to }: RuleEnds): boolean => rule.from === from && rule.to === to;

/** The same pair, whichever account is named first. */
function pairOf(one: Account, other: Account, saved: RuleStatus[]): Pair {
  const keys = [one.key, other.key].sort();
  const [first, second] =
    (one.name.localeCompare(other.name) || one.key.localeCompare(other.key)) < 0 ? [one, other] : [other, one];
  const rules = saved.filter(({ from, to }) => keys.includes(from) && keys.includes(to));
  return { id: keys.join(' '), first, second, rules };
}

/** The pairs among these accounts, and every pair that has a rule, even when its account is not there any more. */
export function pairsAmong(accounts: Account[], saved: RuleStatus[]): Pair[] {
  const possible = accounts.flatMap((one, index) =>
    accounts.slice(index + 1).map((other) => pairOf(one, other, saved)),
  );
  const synced = saved.map(({ from, fromName, to, toName }) =>
    pairOf({ key: from, name: fromName }, { key: to, name: toName }, saved),
  );
  return uniqueBy([...possible, ...synced], ({ id }) => id).sort(
    (a, b) => a.first.name.localeCompare(b.first.name) || a.second.name.localeCompare(b.second.name),
  );
}

/** Null while Auto-sync is off. */
export function wayOf({ first, rules: [rule, other] }: Pair): Way | null {
  if (!rule) return null;
  if (other) return 'both';
  return rule.from === first.key ? 'forth' : 'back';
}

export function directionsOf({ first, second }: Pair, way: Way): RuleEnds[] {
  const forth = { from: first.key, to: second.key };
  const back = { from: second.key, to: first.key };
  return { both: [forth, back], forth: [forth], back: [back] }[way];
}
