import type { Encryption, FolderChange } from '../../../shared/backup';
import {
  describePlainRemains,
  describeSharers,
  ENCRYPTION_FACTS,
  NOT_ENCRYPTED,
  SOME_LOCKED,
} from '../../../shared/backup-words';
import { isPresent } from '../../../shared/collections';
import type { CommandContext } from '../command-context';
import { newPassphrase, withPassphrase } from '../passphrase';

interface PassphraseFlags {
  passphraseFile?: string;
}

/** A null path goes back to the default folder. With no path or passphrase, this only shows the present folder. */
export async function folder(
  { call, output }: CommandContext,
  path: string | null | undefined,
  { passphraseFile }: PassphraseFlags,
): Promise<void> {
  const setFolder = (to: string | null): Promise<FolderChange> =>
    withPassphrase(passphraseFile, (passphrase) => call('backup.setFolder', { path: to, passphrase }));
  let change: FolderChange | undefined;
  if (path !== undefined) change = await setFolder(path);
  else if (passphraseFile !== undefined) change = await setFolder((await call('backup.status')).folder);
  const copiedFrom = change?.copiedFrom ?? null;
  const { folder: dir, isDefaultFolder, problem, encryption } = await call('backup.status');
  const warnings = [
    change?.warning,
    problem?.message,
    encryption.state === 'locked' && !problem ? `${SOME_LOCKED}. Give it with --passphrase-file.` : undefined,
    ...(encryption.state === 'off' && !isDefaultFolder ? [NOT_ENCRYPTED] : []),
    ...(encryption.state === 'partly' ? describePlainRemains(encryption) : []),
  ].filter(isPresent);
  const encrypted = encryption.state === 'on';
  await output.result({ folder: dir, available: problem === null, encrypted, copiedFrom, warnings }, () => [
    `Backups are kept in ${dir}${encrypted ? ', encrypted' : ''}.`,
    ...(copiedFrom ? [`The earlier ones were copied and checked. You can now remove ${copiedFrom}.`] : []),
    ...warnings,
  ]);
}

const oldReleaseWarnings = ({ plainComputers }: Encryption): string[] =>
  describeSharers({ plainComputers: plainComputers.filter(({ isOnOldRelease }) => isOnOldRelease) });

export async function encrypt(
  { call, output }: CommandContext,
  { passphraseFile, dryRun = false }: PassphraseFlags & { dryRun?: boolean },
): Promise<void> {
  const before = await call('backup.status');
  const isFirst = before.encryption.state === 'off';
  // These come before the question, so that the user can still stop.
  if (isFirst) for (const warning of describeSharers(before.encryption)) output.notice(warning);
  const after = dryRun ? before : await call('backup.encrypt', { passphrase: await newPassphrase(passphraseFile) });
  const { folder: dir, encryption } = after;
  const encrypted = encryption.state === 'on';
  const warnings = [
    ...oldReleaseWarnings(encryption),
    ...(encryption.state === 'partly' ? describePlainRemains(encryption) : []),
    ...encryption.formerFolders.map((former) => `This does not touch the earlier backup folder ${former}.`),
    ...ENCRYPTION_FACTS,
  ];
  const status = encrypted || dryRun ? 'ok' : 'partial';
  const done = encrypted ? `The backups in ${dir} are encrypted.` : `New backups in ${dir} will be encrypted.`;
  const planned = isFirst ? `Would encrypt the backups in ${dir}.` : 'Would change the passphrase.';
  await output.result({ status, dryRun, folder: dir, encrypted, warnings, receipt: null }, () => [
    dryRun ? planned : `${isFirst ? '' : 'The passphrase is changed. '}${done}`,
    ...warnings,
  ]);
}
