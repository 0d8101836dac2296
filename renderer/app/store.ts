import { create } from 'zustand';
import type { ReceiptSummary } from '../../shared/changes';
import { type Problem, toProblem } from '../../shared/errors';
import type { Activity, Overview, ProfileView, SessionView, WatchState } from '../../shared/library';
import type { SettingsView } from '../../shared/settings';
import { call, onEvent, useConnection } from '../host/api';
import { coalesce } from '../host/coalesce';

export type Screen = 'sessions' | 'migrate' | 'history' | 'settings';

export interface Loaded {
  overview: Overview;
  sessions: SessionView[];
  settings: SettingsView;
}

interface AppState {
  /** Null until the first load has chosen where to open. */
  screen: Screen | null;
  loaded: Loaded | null;
  problem: Problem | null;
  activity: Activity;
  watch: WatchState;
  recovered: ReceiptSummary[];
  canLeaveDemo: boolean;
}

export const useApp = create<AppState>(() => ({
  screen: null,
  loaded: null,
  problem: null,
  activity: { desktop: 'stopped', live: [] },
  watch: { mode: 'events' },
  recovered: [],
  canLeaveDemo: false,
}));

/** For the screens, which are drawn only after the first load. */
export function useLoaded(): Loaded {
  return useApp((state) => state.loaded) as Loaded;
}

export function signedInProfile({ profiles, signedIn }: Overview): ProfileView | undefined {
  return profiles.find(({ id }) => id === signedIn?.profileId);
}

export function profileName({ profiles }: Overview, profileId: string): string {
  return profiles.find(({ id }) => id === profileId)?.name ?? 'another profile';
}

export const goTo = (screen: Screen): void => useApp.setState({ screen });

const fail = (error: unknown): void => useApp.setState({ problem: toProblem(error) });

const reloadLibrary = coalesce(async () => {
  const [overview, sessions, settings] = await Promise.all([
    call('library.overview'),
    call('library.sessions'),
    call('settings.get'),
  ]);
  document.documentElement.dataset.theme = settings.theme;
  useApp.setState(({ screen }) => ({
    loaded: { overview, sessions, settings },
    problem: null,
    screen: screen ?? (overview.missingHere > 0 ? 'migrate' : 'sessions'),
  }));
});

async function reloadStatus(): Promise<void> {
  const [activity, watch, recovered, canLeaveDemo] = await Promise.all([
    call('activity.get'),
    call('library.watchState'),
    call('history.recovered'),
    call('demo.canLeave'),
  ]);
  useApp.setState({ activity, watch, recovered, canLeaveDemo });
}

export function reloadAll(): void {
  reloadLibrary().catch(fail);
  reloadStatus().catch(fail);
}

export function followBackend(): void {
  onEvent('library.changed', () => reloadLibrary().catch(fail));
  onEvent('activity.changed', (activity) => useApp.setState({ activity }));
  onEvent('watch.changed', (watch) => useApp.setState({ watch }));
  onEvent('app.reset', () => location.reload());
  // Loading only once events flow leaves no gap in which a change could be missed.
  useConnection.subscribe(({ state }, before) => state !== before.state && reloadAll());
  if (useConnection.getState().state === 'open') reloadAll();
}
