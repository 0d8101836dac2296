import type { Command } from 'commander';
import type { ComputerView } from '../../../shared/computers';
import { formatCount, isoTime } from '../../../shared/words';
import { type CommandContext, withBackend } from '../command-context';
import type { Output } from '../output';
import { shortTime } from '../rows';

interface ComputerFlags {
  name?: string;
  replaced?: string;
  inUse?: string;
}

function remarkOn({ thisComputer, replaced, isIncomplete }: ComputerView): string {
  if (thisComputer) return 'this computer';
  if (replaced !== 'no')
    return replaced === 'yes' ? 'replaced by this computer' : 'has backed up since it was replaced';
  return isIncomplete ? 'not all of its backups can be read' : '';
}

async function computers({ call, output }: CommandContext, { name, replaced, inUse }: ComputerFlags): Promise<void> {
  if (replaced !== undefined) await call('computers.setReplaced', { computer: replaced, replaced: true });
  if (inUse !== undefined) await call('computers.setReplaced', { computer: inUse, replaced: false });
  if (name !== undefined) await call('computers.rename', { name });
  const [all, { problem }] = await Promise.all([call('computers.list'), call('backup.status')]);
  const rows = all.map((computer) => ({
    name: computer.name,
    thisComputer: computer.thisComputer,
    sessions: computer.sessions,
    lastBackup: isoTime(computer.lastBackup),
    id: computer.id,
    offloadedSessions: computer.offloadedSessions,
    lostSessions: computer.lostSessions,
    replaced: computer.replaced === 'yes',
    incomplete: computer.isIncomplete,
  }));
  await output.result(rows, (table) =>
    table(
      ['NAME', 'SESSIONS', 'LAST BACKUP (UTC)', ''],
      all.map((one) => [one.name, formatCount(one.sessions), shortTime(one.lastBackup) || 'never', remarkOn(one)]),
      3,
    ),
  );
  if (problem) output.notice(`${problem.message} Other computers may be missing from this list.`);
}

export function addComputersCommand(program: Command, output: Output): void {
  program
    .command('computers')
    .description('list the computers that share the backup folder')
    .option('--name <name>', 'name this computer')
    .option('--replaced <computer>', 'this computer has taken its place, so its sessions count as this one’s')
    .option('--in-use <computer>', 'take back --replaced')
    .action((flags) => withBackend(output, (cli) => computers(cli, flags)));
}
