import './app.css';
import type { ReactNode } from 'react';
import { RuleDialogs } from '../accounts/RuleDialogs';
import { ArchiveDrop } from '../backup/ArchiveDrop';
import { BackupDialogs } from '../backup/BackupDialogs';
import { BackupsScreen } from '../backup/BackupsScreen';
import { EraseDialog } from '../erase/EraseDialog';
import { ExportDialog } from '../export/ExportDialog';
import { HistoryScreen } from '../history/HistoryScreen';
import { UndoDialog } from '../history/UndoDialog';
import { MigrateScreen } from '../migrate/MigrateScreen';
import { RecoverDialog } from '../recover/RecoverDialog';
import { RecoverScreen } from '../recover/RecoverScreen';
import { ResumeDialogs } from '../resume/ResumeDialogs';
import { focusSearch } from '../sessions/SearchBar';
import { SessionsScreen } from '../sessions/SessionsScreen';
import { SettingsScreen } from '../settings/SettingsScreen';
import { Failure, Loading } from '../ui/Empty';
import { FolderDialog } from '../ui/FolderDialog';
import { useShortcuts } from '../ui/shortcuts';
import { Toasts } from '../ui/toasts';
import { UsageScreen } from '../usage/UsageScreen';
import { Banners } from './Banners';
import { CrashGuard } from './CrashGuard';
import { Help } from './Help';
import { Rail } from './Rail';
import { StatusBar } from './StatusBar';
import { reloadAll, type Screen, useApp } from './store';

const SCREENS: Record<Screen, () => ReactNode> = {
  sessions: SessionsScreen,
  migrate: MigrateScreen,
  recover: RecoverScreen,
  backups: BackupsScreen,
  usage: UsageScreen,
  history: HistoryScreen,
  settings: SettingsScreen,
};

export function App(): ReactNode {
  const screen = useApp((state) => state.screen);
  const problem = useApp((state) => state.problem);
  useShortcuts(screen ? { 'mod+k': focusSearch, '?': () => useApp.setState({ showsHelp: true }) } : {});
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
        <CrashGuard key={screen}>
          <Current />
        </CrashGuard>
        <Toasts />
        <ArchiveDrop />
      </main>
      <StatusBar />
      <BackupDialogs />
      <UndoDialog />
      <RuleDialogs />
      <EraseDialog />
      <ExportDialog />
      <RecoverDialog />
      <ResumeDialogs />
      <Help />
      <FolderDialog />
    </div>
  );
}
