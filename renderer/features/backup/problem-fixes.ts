import { closeDialog } from '../../data/dialogs';
import { goTo } from '../../data/navigation';
import type { ProblemFixes } from '../../ui/ProblemFix';
import { UNLOCK } from './encryption/fixes';
import { repairBackups } from './store';

function repairInBackups(): void {
  closeDialog('offload');
  goTo('backups');
  void repairBackups();
}

export const BACKUP_FIXES: ProblemFixes = {
  vault_locked: UNLOCK,
  vault_damaged: { label: 'Fix the backups', run: repairInBackups },
};
