import { create } from 'zustand';
import type { Filters } from '../../shared/search';
import { toggled } from '../ui/sets';
import { tabMemory } from '../ui/tab-memory';

export type Sort = 'match' | 'date' | 'size' | 'title';

/** What the user is looking at on the Sessions screen. The rail and other screens change it too. */
interface SessionViewState {
  query: string;
  filters: Filters;
  listSort: Exclude<Sort, 'match'>;
  searchSort: Sort;
  /** The session that is shown, and that the keyboard is on. Only the user changes it. */
  openId: string | null;
  /** True from typing a query until the user turns to a session. Meanwhile each answer opens its best hit. */
  opensBestHit: boolean;
  /** A session that was opened from elsewhere, until the list has scrolled to it. */
  revealedId: string | null;
  /** The sessions that are ticked for an action on several. */
  ticked: ReadonlySet<string>;
}

const viewMemory = tabMemory<Omit<SessionViewState, 'opensBestHit' | 'revealedId' | 'ticked'>>('view');

export const useSessionView = create<SessionViewState>(() => ({
  query: '',
  filters: {},
  listSort: 'date',
  searchSort: 'match',
  openId: null,
  opensBestHit: false,
  revealedId: null,
  ticked: new Set(),
  ...viewMemory.read(),
}));

useSessionView.subscribe(({ opensBestHit: _opens, revealedId: _revealed, ticked: _ticked, ...view }) =>
  viewMemory.write(view),
);

export function setFilters(change: Filters): void {
  useSessionView.setState(({ filters }) => ({ filters: { ...filters, ...change } }));
}

export const showOnly = (filters: Filters): void => useSessionView.setState({ filters, query: '' });

export const setQuery = (query: string): void => useSessionView.setState({ query, opensBestHit: true });

export const openSession = (openId: string | null): void => useSessionView.setState({ openId, opensBestHit: false });

/** The user is reading or writing, so an answer that is still on its way must leave the open session alone. */
export function holdOpenSession(): void {
  if (useSessionView.getState().opensBestHit) useSessionView.setState({ opensBestHit: false });
}

export function openBestHit(openId: string): void {
  if (useSessionView.getState().opensBestHit) useSessionView.setState({ openId });
}

export const setTicked = (ids: Iterable<string>): void => useSessionView.setState({ ticked: new Set(ids) });

export function toggleTicked(id: string): void {
  useSessionView.setState(({ ticked }) => ({ ticked: toggled(ticked, id) }));
}
