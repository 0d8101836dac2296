import { jsonOf } from './nesting';

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export function parseObject(text: string): JsonObject | null {
  // A missing file reads as empty, and throwing is slow.
  if (text === '') return null;
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

export const textOf = (value: unknown): string | null => (typeof value === 'string' && value !== '' ? value : null);

export function textsOf(value: unknown): string[] {
  if (!Array.isArray(value)) return [];
  const isText = (item: unknown): item is string => textOf(item) !== null;
  // `filter` leaves room for 16 more items, which adds up over a large vault's short lists.
  return value.every(isText) ? [...value] : value.filter(isText);
}

/** Compares plain data, many times faster than `isDeepStrictEqual`. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameJson(item, b[index]));
  if (!isObject(a) || !isObject(b)) return false;
  for (const key in a) if (!isSameJson(a[key], b[key])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

/** From a number or a numeric string, and otherwise NaN. `Number` alone throws on some JSON objects. */
export const numberOf = (value: unknown): number =>
  typeof value === 'number' || textOf(value) ? Number(value) : Number.NaN;

/** Any value in words. `String` alone throws on some JSON objects. */
export const wordsFor = (value: unknown): string => (typeof value === 'object' ? jsonOf(value) : String(value));

export const LATEST_DATE = 8.64e15;

/** Several readers ask for the time of one line in a row. */
const lastParsed = { text: '', time: Number.NaN };

function parseTime(text: string): number {
  if (text === lastParsed.text) return lastParsed.time;
  // Most times are ISO dates, which need not be tried as numbers first.
  const isIsoDate = text[4] === '-';
  lastParsed.text = text;
  lastParsed.time = (!isIsoDate && Number(text)) || Date.parse(text);
  return lastParsed.time;
}

/** Epoch milliseconds from a number, a numeric string or an ISO date. */
export function timeOf(value: unknown): number | null {
  const time = typeof value === 'string' ? parseTime(value) : value;
  return typeof time === 'number' && time > 0 && time <= LATEST_DATE ? time : null;
}
