export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function parseObject(text: string): JsonObject | null {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : null;
  } catch {
    return null;
  }
}

export const textOf = (value: unknown): string | null => (typeof value === 'string' && value !== '' ? value : null);

export const textsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item): item is string => textOf(item) !== null) : [];

/** Epoch milliseconds from a number, a numeric string or an ISO date. */
export function timeOf(value: unknown): number | null {
  const time = typeof value === 'string' ? Number(value) || Date.parse(value) : value;
  return typeof time === 'number' && time > 0 && !Number.isNaN(new Date(time).getTime()) ? time : null;
}
