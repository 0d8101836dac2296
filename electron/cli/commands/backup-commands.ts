import type { Command } from 'commander';
import { withBackend } from '../command-context';
import { repeated, wholeNumber } from '../flags';
import type { Output } from '../output';
import { acceptDamage, create, list, prune, verify } from './backup';
import { exportArchive, importArchive } from './backup-archive';
import { encrypt, folder } from './backup-folder';
import { offload } from './backup-offload';
import { restore } from './backup-restore';

const DRY_RUN = ['--dry-run', 'show what would happen, and write nothing'] as const;
const PASSPHRASE_FILE = ['--passphrase-file <file>', 'its first line is the passphrase; - is standard input'] as const;

export function addBackupCommands(program: Command, output: Output): void {
  const backup = program.command('backup').description('back up, restore, and move sessions to another computer');

  backup
    .command('create')
    .description('back up whatever has changed')
    .option(...DRY_RUN)
    .action((flags) => withBackend(output, (cli) => create(cli, flags)));

  backup
    .command('list')
    .description('list the backups, newest first')
    .action(() => withBackend(output, list));

  backup
    .command('verify')
    .description('read every backup, and name the sessions with a damaged backup')
    .action(() => withBackend(output, verify));

  backup
    .command('accept-damage')
    .description('let "backup offload" work despite damage that cannot be fixed; nothing is removed')
    .option(...DRY_RUN)
    .action((flags) => withBackend(output, (cli) => acceptDamage(cli, flags)));

  backup
    .command('prune')
    .description('thin old backups; no session is lost')
    .option('--keep <number>', 'keep only this many of the newest', wholeNumber(1, 1_000_000))
    .option(...DRY_RUN)
    .action((flags) => withBackend(output, (cli) => prune(cli, flags)));

  backup
    .command('restore')
    .description('put back what is missing or damaged; nothing newer is overwritten')
    .argument('[backup]', 'an id from "backup list" (default: the best that any backup holds)')
    .option('--session <id>', 'only this session, also if it was deleted on purpose; repeatable', repeated)
    .option('--computer <name>', 'only what this computer’s backups hold (default: every computer’s)')
    .option('--to <profile>', 'the account to list them in (default: the one each came from)')
    .option('--create', 'let --to be a whole ACCOUNT/ORG that Desktop has never used')
    .option('--folder <old=new>', 'where a project, or the folder that holds several, is now; repeatable', repeated)
    .option('--include-missing', 'also sessions from another computer whose project is not here')
    .option(...DRY_RUN)
    .action((id, flags) => withBackend(output, (cli) => restore(cli, id, flags)));

  backup
    .command('offload')
    .description('free space: keep sessions in the backup only, which becomes their only copy')
    .option('--session <id>', 'this session, also if it is starred; repeatable', repeated)
    .option('--older-than <days>', 'those not used for this many days', wholeNumber(0, 100_000))
    .option(...PASSPHRASE_FILE)
    .option(...DRY_RUN)
    .action((flags) => withBackend(output, (cli) => offload(cli, flags)));

  backup
    .command('export')
    .description('write sessions to one zip file, for another computer')
    .argument('<file>', 'it must not exist yet')
    .option('--session <id>', 'only this session, repeatable', repeated)
    .option('--memory', 'with --session: their projects’ memory too')
    .option('--encrypt', 'ask for a passphrase, and encrypt in the age format')
    .option(...PASSPHRASE_FILE)
    .option(...DRY_RUN)
    .action((file, flags) => withBackend(output, (cli) => exportArchive(cli, file, flags)));

  backup
    .command('import')
    .description('add an exported archive to the backups, ready for restore')
    .argument('<file>')
    .option(...PASSPHRASE_FILE)
    .option('--include-erased', 'also the sessions that were erased on this computer')
    .option('--dry-run', 'check it and show what is inside')
    .action((file, flags) => withBackend(output, (cli) => importArchive(cli, file, flags)));

  backup
    .command('folder')
    .description('show where backups are kept, or keep them elsewhere from now on')
    .argument('[dir]', 'earlier backups are copied there')
    .option('--default', 'go back to this program’s own folder')
    .option(...PASSPHRASE_FILE)
    .action((dir, flags) => withBackend(output, (cli) => folder(cli, flags.default ? null : dir, flags)));

  backup
    .command('encrypt')
    .description('encrypt the backups, or change their passphrase')
    .option(...PASSPHRASE_FILE)
    .option(...DRY_RUN)
    .action((flags) => withBackend(output, (cli) => encrypt(cli, flags)));
}
