import { create } from 'zustand';
import { toggled } from '../ui/sets';

export interface Filters {
  text: string;
  profile: string | null;
  project: string | null;
  archived: 'all' | 'hide' | 'only';
}

export const NO_FILTERS: Filters = { text: '', profile: null, project: null, archived: 'all' };

interface SessionsState {
  filters: Filters;
  /** The session that is shown, and that the keyboard is on. */
  openId: string | null;
  /** Ticked for an action on several. */
  ticked: ReadonlySet<string>;
}

export const useSessions = create<SessionsState>(() => ({ filters: NO_FILTERS, openId: null, ticked: new Set() }));

export function setFilters(change: Partial<Filters>): void {
  useSessions.setState(({ filters }) => ({ filters: { ...filters, ...change } }));
}

export const showOnly = (filters: Partial<Filters>): void => setFilters({ ...NO_FILTERS, ...filters });

export const openSession = (openId: string): void => useSessions.setState({ openId });

export const setTicked = (ids: Iterable<string>): void => useSessions.setState({ ticked: new Set(ids) });

export const toggleTicked = (id: string): void =>
  useSessions.setState(({ ticked }) => ({ ticked: toggled(ticked, id) }));
