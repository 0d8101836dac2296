import type { Transport } from '../../shared/api';
import type { MainWindow } from './window';

const NONE = -1;
/** Above 1 the bar only shows that work goes on, which Linux cannot. */
const UNKNOWN = process.platform === 'linux' ? 0 : 2;

/** On the taskbar or the Dock. A change that the user waits for goes before a backup. */
export function showProgress(backend: Transport, window: MainWindow): void {
  let change: number | undefined;
  let backup: number | undefined;
  backend.subscribe(({ name, data }) => {
    if (name === 'plan.progress' && data.phase === 'writing') change = data.done / (data.total || 1);
    else if (name === 'history.changed') change = undefined;
    else if (name === 'backup.progress') backup = data.fraction ?? UNKNOWN;
    else if (name === 'backup.changed') backup = undefined;
    else return;
    window.current?.setProgressBar(change ?? backup ?? NONE);
  });
}
