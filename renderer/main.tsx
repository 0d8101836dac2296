import './ui/tokens.css';
import './ui/base.css';
import './ui/button.css';
import './ui/controls.css';
import './ui/notice.css';
import './ui/empty.css';
import './ui/menu.css';
import './ui/dialog.css';
import './ui/choice.css';
import './ui/prose.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { CrashGuard } from './app/CrashGuard';
import { listenForCommands } from './app/commands';
import { keepQueriesFresh } from './data/events';
import { logError, logUncaughtErrors } from './data/log';
import { queryClient } from './data/queries';
import { reportVisibility } from './data/visibility';
import { reloadOnRebuild } from './dev-reload';
import { BACKUP_FIXES } from './features/backup/problem-fixes';
import { ProblemFixesContext } from './ui/ProblemFix';

if (import.meta.env.MODE === 'development') reloadOnRebuild();
logUncaughtErrors();
listenForCommands();
keepQueriesFresh();
reportVisibility();

createRoot(document.getElementById('root') as HTMLElement, { onCaughtError: logError }).render(
  <StrictMode>
    <CrashGuard isWholeApp>
      <QueryClientProvider client={queryClient}>
        <ProblemFixesContext value={BACKUP_FIXES}>
          <App />
        </ProblemFixesContext>
      </QueryClientProvider>
    </CrashGuard>
  </StrictMode>,
);
