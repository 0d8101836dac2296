import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { followBackend } from './app/store';
import { followBackups } from './backup/store';
import { reloadOnRebuild } from './dev-reload';
import { followRecovery } from './recover/store';

if (import.meta.env.MODE === 'development') reloadOnRebuild();
followBackend();
followBackups();
followRecovery();

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
