import { create } from 'zustand';
import { tabMemory } from '../ui/tab-memory';
import { openSession, showOnly, useSessionView } from './session-view';

export type Screen = 'sessions' | 'migrate' | 'recover' | 'backups' | 'usage' | 'history' | 'settings';

export type BackupsTab = 'timeline' | 'storage' | 'computers';

export type SettingsSection = 'general' | 'accounts' | 'folders' | 'resuming' | 'about';

interface Navigation {
  /** Null until the first load has chosen where to open. */
  screen: Screen | null;
  /** The records that Migrate was last opened for. It is a new object each time, which makes Migrate start afresh. */
  migration: { records: string[] } | null;
  backupsTab: BackupsTab;
  settingsSection: SettingsSection;
}

export const useNavigation = create<Navigation>(() => ({
  screen: null,
  migration: null,
  backupsTab: 'timeline',
  settingsSection: 'general',
}));

const screenMemory = tabMemory<Screen | null>('screen');
useNavigation.subscribe(({ screen }) => screenMemory.write(screen));

/** A reload keeps a reader where they were. From any other screen, it starts where there is most to do. */
export const wasReading = (): boolean => screenMemory.read() === 'sessions';

export const goTo = (screen: Screen): void => useNavigation.setState({ screen });

export const openBackups = (backupsTab: BackupsTab): void => useNavigation.setState({ screen: 'backups', backupsTab });

export const openSettings = (settingsSection: SettingsSection): void =>
  useNavigation.setState({ screen: 'settings', settingsSection });

/** Opens Migrate afresh. No records means all of them. */
export function startMigration(records: string[] = []): void {
  useNavigation.setState({ screen: 'migrate', migration: { records } });
}

/** Opens a session from anywhere, whatever filter or search would hide it. */
export function revealSession({ id }: { id: string }): void {
  if (useSessionView.getState().openId !== id) showOnly({});
  openSession(id);
  useSessionView.setState({ revealedId: id });
  goTo('sessions');
}
