import fc from 'fast-check';

/** Raise it, or change the seed, to search further than the suite has time for. */
const EFFORT = 1;

export const runs = (count) => ({ seed: 20_260_301, numRuns: count * EFFORT });

const ODD_VALUES = [
  ...[null, true, false, 0, -1, 1.5, 1e308, 2 ** 53, [], [null], [[]], {}],
  ...['', ' ', '0', '\0', '\ud800', '..', '../..', '__proto__', 'constructor', '<b>', '+275760-09-13T00:00:00Z'],
  // JSON can spell an object that `String` and `Number` throw on.
  ...[{ toString: 0 }, [{ toString: 0 }]],
];

function placesIn(value, place = []) {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...place, key], ...placesIn(child, [...place, key])]);
}

/** A good value with up to three of its parts, at any depth, missing or of another kind. */
export function mutated(good) {
  const odd = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(undefined, ...ODD_VALUES) },
    fc.jsonValue({ maxDepth: 2 }),
  );
  return fc.array(fc.tuple(fc.constantFrom(...placesIn(good)), odd), { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = JSON.parse(JSON.stringify(good));
    for (const [place, value] of edits) {
      const parent = place.slice(0, -1).reduce((node, key) => node?.[key], copy);
      if (typeof parent === 'object' && parent !== null) parent[place.at(-1)] = structuredClone(value);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}

/** Good bytes after a cut, an overwrite or a run of zeros. */
export function damaged(text) {
  const good = Buffer.from(text);
  const filling = fc.oneof(fc.uint8Array({ maxLength: 8 }), fc.constant(new Uint8Array(40)));
  return fc
    .tuple(fc.nat(good.length), fc.constantFrom(0, 1, 40, good.length), filling)
    .map(([at, length, bytes]) => Buffer.concat([good.subarray(0, at), bytes, good.subarray(at + length)]));
}

export const spoiled = (good) =>
  fc.oneof(
    { weight: 3, arbitrary: mutated(good).map((value) => Buffer.from(JSON.stringify(value))) },
    damaged(JSON.stringify(good)),
  );
