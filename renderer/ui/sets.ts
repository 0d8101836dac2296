/** A copy with the item added or removed, since stores compare by identity. */
export function toggled<Item>(set: ReadonlySet<Item>, item: Item, present = !set.has(item)): Set<Item> {
  const next = new Set(set);
  if (present) next.add(item);
  else next.delete(item);
  return next;
}
