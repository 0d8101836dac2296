import { plural } from '../../shared/words';

const format = (options: Intl.DateTimeFormatOptions): ((time: number) => string) =>
  new Intl.DateTimeFormat(undefined, options).format;

const clockTime = format({ timeStyle: 'short' });
export const dateAndTime = format({ dateStyle: 'medium', timeStyle: 'short' });
const monthAndDay = format({ month: 'short', day: 'numeric' });
const fullDate = format({ dateStyle: 'medium' });
const weekday = format({ weekday: 'long' });
const month = format({ month: 'long' });
const monthAndYear = format({ month: 'long', year: 'numeric' });

const startOfDay = (time: number): number => new Date(time).setHours(0, 0, 0, 0);

// Rounded, since a day with a clock change is not 24 hours.
const daysAgo = (time: number): number => Math.round((startOfDay(Date.now()) - startOfDay(time)) / 86_400_000);

const isThisYear = (time: number): boolean => new Date(time).getFullYear() === new Date().getFullYear();

const nearDay = (time: number): string | undefined => ['Today', 'Yesterday'][daysAgo(time)];

export function shortDate(time: number): string {
  return nearDay(time) ?? (isThisYear(time) ? monthAndDay(time) : fullDate(time));
}

/** For the middle of a sentence. */
export const whenUsed = (time: number): string => nearDay(time)?.toLowerCase() ?? shortDate(time);

export function timeAgo(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${plural(minutes, 'minute')} ago`;
  return minutes < 12 * 60 ? `${plural(Math.floor(minutes / 60), 'hour')} ago` : whenUsed(time);
}

/** Days for the last week, months before that. */
export function periodOf(time: number): string {
  const days = daysAgo(time);
  if (days >= 0 && days < 7) return nearDay(time) ?? weekday(time);
  return isThisYear(time) ? month(time) : monthAndYear(time);
}

/** What a row adds to the heading of its period. */
export function timeInPeriod(time: number): string {
  const days = daysAgo(time);
  return days >= 0 && days < 7 ? clockTime(time) : monthAndDay(time);
}

export const messageTime = (time: number): string =>
  daysAgo(time) === 0 ? clockTime(time) : `${shortDate(time)}, ${clockTime(time)}`;

/** The start of the local day, this many days before today. */
export const daysBack = (days: number): number => new Date(startOfDay(Date.now())).setDate(new Date().getDate() - days);
