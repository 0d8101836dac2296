import type { Encryption } from '../../../../shared/backup';
import { openDialog } from '../../../data/dialogs';

export const UNLOCK = { label: 'Enter passphrase…', run: (): void => openDialog('unlockBackups', {}) };

export const openEncryptDialog = (): void => openDialog('encryptBackups', {});

export const encryptLabel = ({ state }: Encryption): string =>
  state === 'off' ? 'Encrypt backups…' : 'Change passphrase…';
