export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => {
    const key = keyOf(item);
    if (seen.has(key)) return false;
    seen.add(key);
    return true;
  });
}

/** The first of the items that score highest. */
export function maxBy<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item | undefined {
  let best: { item: Item; score: number } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!best || score > best.score) best = { item, score };
  }
  return best?.item;
}

export const isPresent = <Item>(item: Item | null | undefined | false): item is Item =>
  item !== null && item !== undefined && item !== false;

export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

/** Merges two lists that are newest first. `ordered` keeps its own order, even where its times disagree with it. */
export function interleaved<Item>(ordered: Item[], others: Item[], timeOf: (item: Item) => number): Item[] {
  const all = [...ordered];
  for (const other of others) {
    const place = all.findIndex((item) => timeOf(item) < timeOf(other));
    all.splice(place < 0 ? all.length : place, 0, other);
  }
  return all;
}

export const pickBy = <Value>(
  record: Record<string, Value>,
  keeps: (value: Value, key: string) => boolean,
): Record<string, Value> => Object.fromEntries(Object.entries(record).filter(([key, value]) => keeps(value, key)));

/** Gives one and the same string for equal texts, so that the copies can be collected. */
export function textPool(): (text: string) => string {
  const known = new Map<string, string>();
  return (text) => {
    if (!known.has(text)) known.set(text, text);
    return known.get(text) ?? text;
  };
}
