import './app.css';
import type { ReactNode } from 'react';
import { HistoryScreen } from '../history/HistoryScreen';
import { UndoDialog } from '../history/UndoDialog';
import { MigrateScreen } from '../migrate/MigrateScreen';
import { SessionsScreen } from '../sessions/SessionsScreen';
import { SettingsScreen } from '../settings/SettingsScreen';
import { Failure, Loading } from '../ui/Empty';
import { FolderDialog } from '../ui/FolderDialog';
import { Toasts } from '../ui/toasts';
import { Banners } from './Banners';
import { Rail } from './Rail';
import { StatusBar } from './StatusBar';
import { reloadAll, type Screen, useApp } from './store';

const SCREENS: Record<Screen, () => ReactNode> = {
  sessions: SessionsScreen,
  migrate: MigrateScreen,
  history: HistoryScreen,
  settings: SettingsScreen,
};

export function App(): ReactNode {
  const screen = useApp((state) => state.screen);
  const problem = useApp((state) => state.problem);
  if (screen === null) {
    return (
      <main className="splash">
        {problem ? (
          <Failure isPage problem={problem} onRetry={reloadAll} />
        ) : (
          <Loading>Looking for your sessions…</Loading>
        )}
      </main>
    );
  }
  const Current = SCREENS[screen];
  return (
    <div className="frame">
      <Rail />
      <main className="workspace">
        <Banners />
        <Current />
        <Toasts />
      </main>
      <StatusBar />
      <UndoDialog />
      <FolderDialog />
    </div>
  );
}
