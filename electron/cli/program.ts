import { Command, Option } from 'commander';
import manual from '../../docs/cli.md?raw';
import { version } from '../../package.json';
import { addAccountCommands } from './commands/account-commands';
import { addBackupCommands } from './commands/backup-commands';
import { addDoctorCommand } from './commands/doctor';
import { addEraseCommand } from './commands/erase';
import { exportSessions, show } from './commands/export';
import { history } from './commands/history';
import { list } from './commands/list';
import { addResumeCommands } from './commands/resume-commands';
import { search } from './commands/search';
import { allSessions, records } from './commands/sessions';
import { transfer } from './commands/transfer';
import { undo } from './commands/undo';
import { usage } from './commands/usage';
import { repeated, wholeNumber } from './flags';
import type { Output } from './output';
import { withSession } from './session';

export function createProgram(output: Output): Command {
  const program = new Command('claude-sessions')
    .description('Find, read, migrate, recover, back up and resume your Claude Code conversations.')
    .version(version)
    .option('--json', 'print JSON (the default is a table on a terminal, YAML when piped)')
    .configureHelp({ showGlobalOptions: true })
    // Usage errors become the same envelope as every other error.
    .configureOutput({ writeErr: () => {} })
    .exitOverride();

  program
    .command('list')
    .description('list the profiles, and say which is signed in')
    .action(() => withSession(output, list));

  program
    .command('sessions')
    .description('list the sessions of every profile, or of some')
    .argument('[profile]', 'ACCOUNT or ACCOUNT/ORG; prefixes will do')
    .option('--all', 'one row per session, terminal and Cowork ones included')
    .action((profile, { all }) => withSession(output, (session) => (all ? allSessions : records)(session, profile)));

  const withContentFlags = (command: Command): Command =>
    command.option('--no-tools', 'leave out tool calls and subagents').option('--no-thinking', 'leave out thinking');

  withContentFlags(program.command('show'))
    .description('print a conversation')
    .argument('<id>', 'a record or transcript id; a prefix will do')
    .action((id, flags) => withSession(output, (session) => show(session, id, flags)));

  withContentFlags(program.command('export'))
    .description('write conversations as Markdown, HTML or JSON')
    .argument('<id...>', 'record or transcript ids; prefixes will do')
    .addOption(new Option('--format <format>', 'by default from --out, else md').choices(['md', 'html', 'json']))
    .option('--out <file>', 'write here rather than to stdout')
    .option('--force', 'let --out replace a file')
    .action((ids, flags) => withSession(output, (session) => exportSessions(session, ids, flags)));

  program
    .command('search')
    .description('search every conversation, after bringing the index up to date')
    .argument('<query...>', 'words and "quoted phrases"')
    .option('--limit <number>', 'the most hits to print', wholeNumber(1, 100_000), 20)
    .option('--project <dir>', 'only projects in this folder')
    .option('--profile <profile>', 'only sessions that this profile lists')
    .option('--since <date>', 'last used on or after this UTC day or time')
    .option('--until <date>', 'last used on or before it')
    .action((words, flags) => withSession(output, (session) => search(session, words.join(' '), flags)));

  program
    .command('usage')
    .description('count tokens')
    .addOption(new Option('--by <group>', 'how to group them').choices(['day', 'project', 'model']).default('day'))
    .action(({ by }) => withSession(output, (session) => usage(session, by)));

  program
    .command('transfer')
    .description('copy sessions into a profile; the sources stay as they are')
    .option('--from <profile>', 'a source, repeatable (default: every other profile)', repeated)
    .option('--to <profile>', 'the destination (default: the signed-in profile)')
    .option('--create', 'let --to be a whole ACCOUNT/ORG that Desktop has never used')
    .option('--session <id>', 'only this session, repeatable', repeated)
    .option('--project <dir>', 'only this project, repeatable', repeated)
    .option('--exclude-project <dir>', 'leave this project out, repeatable', repeated)
    .option('--skip-archived', 'leave archived sessions out')
    .option('--exact', 'keep connectors, permission grants and other account-bound fields')
    .option('--update', 'bring older copies in the destination up to date')
    .option('--include-missing', 'where a worktree is gone, continue in the main repository')
    .option('--folder <old=new>', 'where a project that has moved is now, repeatable', repeated)
    .option('--undelete <id>', 'copy this session although the destination deleted it, repeatable', repeated)
    .option('--dry-run', 'show what would happen, and write nothing')
    .action((flags) => withSession(output, (session) => transfer(session, flags)));

  addDoctorCommand(program, output);
  addResumeCommands(program, output);

  addBackupCommands(program, output);

  addAccountCommands(program, output);

  addEraseCommand(program, output);

  program
    .command('history')
    .description('list the receipts of past changes, newest first')
    .action(() => withSession(output, history));

  program
    .command('undo')
    .description('take back the last change, or the named one')
    .argument('[receipt]', 'a receipt id from history')
    .option('--dry-run', 'show what would happen, and write nothing')
    .action((receipt, flags) => withSession(output, (session) => undo(session, receipt, flags)));

  program
    .command('serve')
    .description('run the app in a browser, on this computer only')
    .option('--port <number>', 'the port; 0 takes a free one', wholeNumber(0, 65_535), 0)
    .option('--demo', 'use sample data, and touch nothing else')
    .option('--no-open', 'print the address without opening a browser')
    // Loaded on demand, so that the other commands start sooner.
    .action(async (flags) => (await import('./commands/serve')).serve(output, flags));

  program
    .command('agent-readme')
    .description('print the manual for agents and scripts')
    .action(() => void process.stdout.write(output.json ? `${JSON.stringify({ readme: manual })}\n` : manual));

  return program;
}
