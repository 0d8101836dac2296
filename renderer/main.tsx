import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { CrashGuard } from './app/CrashGuard';
import { followBackend } from './app/store';
import { followBackups } from './backup/store';
import { reloadOnRebuild } from './dev-reload';
import { followCommands } from './host/commands';
import { logError, logUncaughtErrors } from './host/log';
import { followRecovery } from './recover/store';

if (import.meta.env.MODE === 'development') reloadOnRebuild();
logUncaughtErrors();
followCommands();
followBackend();
followBackups();
followRecovery();

createRoot(document.getElementById('root') as HTMLElement, { onCaughtError: logError }).render(
  <StrictMode>
    <CrashGuard isWholeApp>
      <App />
    </CrashGuard>
  </StrictMode>,
);
