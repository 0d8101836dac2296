import type { Command } from 'commander';
import type { Receipt } from '../../../shared/changes';
import { unique } from '../../../shared/collections';
import { AppError } from '../../../shared/errors';
import type { Diagnosis, Finding, Mode, RecoverInput, RecoverPreview } from '../../../shared/recover';
import { describeReceipt, isoTime, plural, titleOf } from '../../../shared/words';
import { folderPair, repeated, wholeNumber } from '../flags';
import type { Output } from '../output';
import { requireComplete, shortId } from '../rows';
import { type Session, withSession } from '../session';

/** One fix can uncover the next: a rebuilt record whose worktree is gone, a restored transcript with a gap. */
const MAX_ROUNDS = 5;

interface DoctorFlags {
  fix?: boolean;
  dryRun?: boolean;
  diagnostics?: boolean;
  only?: string[];
  session?: string[];
  to?: string;
  folder?: string[];
  link?: string[];
  lookIn?: string;
  keepDays?: number;
}

type Round = { preview: RecoverPreview; receipt: Receipt | null };

function howToApply({ mode, kind, choice, id }: Finding): string | null {
  const flags: Record<Mode, string | null> = {
    automatic: '',
    request: ` --only ${kind}`,
    choice: choice?.kind === 'folder' ? ' --folder OLD=NEW' : ` --only ${kind} --to ACCOUNT/ORG`,
    guess: ` --only ${kind} --session ${id}`,
    none: null,
  };
  return flags[mode] === null ? null : `claude-sessions doctor --fix${flags[mode]}`;
}

function toFindingRow(finding: Finding): Record<string, unknown> {
  const { kind, id, cliSessionId, title, remedy, cause, mode, project, profileId, choice, survives } = finding;
  return {
    ...{ kind, id, cliSessionId, title, remedy, cause, mode, command: howToApply(finding) },
    ...{ project, profileId, lastActivity: isoTime(finding.lastActivity) },
    ...(choice && choice.kind !== 'profile' && { candidates: choice.candidates }),
    ...(survives && { prompts: survives }),
  };
}

const rowsOf = ({ groups }: Diagnosis): unknown[] => groups.flatMap(({ findings }) => findings.map(toFindingRow));

function linesFor(one: Finding): string[] {
  const details = [
    `${one.cause} ${one.remedy}`,
    ...(one.choice?.kind === 'transcript'
      ? one.choice.candidates.map(({ id, label, evidence }) => `${id} “${label}”: ${evidence}`)
      : []),
    ...(one.survives ?? []).map((prompt) => `> ${prompt.slice(0, 100)}`),
  ];
  return [`  ${shortId(one.id)}  ${titleOf(one)}`, ...details.map((line) => `            ${line}`)];
}

function forPeople({ groups }: Diagnosis): string[] {
  if (groups.length === 0) return ['Nothing to mend.'];
  return groups.flatMap(({ kind, headline, findings }) => [
    `${headline} (${kind})`,
    ...findings.flatMap(linesFor),
    ...unique(findings.map(howToApply)).flatMap((command) => (command ? `  Run: ${command}` : [])),
    '',
  ]);
}

async function fixInRounds({ call }: Session, request: RecoverInput): Promise<Round[]> {
  const rounds = [await call('recover.run', request)];
  const mended = new Set<string>();
  while (rounds.length < MAX_ROUNDS) {
    const { receipt } = rounds.at(-1) ?? {};
    if (!receipt || receipt.counts.done < receipt.items.length) break;
    for (const { id } of receipt.items) mended.add(id);
    const { groups } = await call('recover.diagnose', { ...request, complete: true });
    // A guess was confirmed once, and that does not carry over to the next one.
    const next = groups
      .flatMap(({ findings }) => findings)
      .filter(({ key, mode }) => mode === 'automatic' && !mended.has(key));
    if (next.length === 0) break;
    rounds.push(await call('recover.run', { ...request, findings: next.map(({ key }) => key) }));
  }
  return rounds;
}

async function fix(session: Session, request: RecoverInput, before: Diagnosis, dryRun: boolean): Promise<void> {
  const { call, output } = session;
  const rounds = dryRun
    ? [{ preview: await call('recover.preview', request), receipt: null }]
    : await fixInRounds(session, request);
  const receipts = rounds.flatMap(({ receipt }) => receipt ?? []);
  const failed = receipts.flatMap(({ items }) => items.filter(({ outcome }) => outcome !== 'done'));
  const fixed = rounds.flatMap(({ preview: { findings, skipped } }) => {
    const left = new Set([...skipped.map(({ finding }) => finding.key), ...failed.map(({ id }) => id)]);
    return findings.filter(({ key }) => !left.has(key));
  });
  const unplanned = rounds
    .flatMap(({ preview }) => preview.skipped)
    .filter(({ reason }) => reason === 'failed')
    .map(({ finding, detail }) => ({
      ...finding,
      id: finding.key,
      problem: new AppError('error', detail, '').problem,
    }));
  const after = receipts.length > 0 ? await call('recover.diagnose', { ...request, complete: true }) : before;
  const data = {
    ...{ status: failed.length + unplanned.length === 0 ? 'ok' : 'partial', dryRun },
    ...{ receipt: receipts.at(-1)?.id ?? null, receipts: receipts.map(({ id }) => id) },
    ...{ findings: rowsOf(before), fixed: fixed.map(toFindingRow), remaining: rowsOf(after) },
    failed: [...failed, ...unplanned].map(({ id, title, problem }) => ({ id, title, problem })),
    problems: before.problems,
    appRunning: (await call('activity.get')).desktop !== 'stopped',
  };
  await output.result(data, () =>
    dryRun
      ? [`Would mend ${plural(fixed.length, 'finding')}:`, ...fixed.flatMap(linesFor)]
      : [...receipts.map((receipt) => `${describeReceipt(receipt)}. Receipt ${receipt.id}.`), ...forPeople(after)],
  );
  requireComplete(receipts.at(-1) ?? null);
  for (const one of unplanned) output.notice(`${titleOf(one)}: ${one.problem.message}`);
  if (unplanned.length > 0) process.exitCode = 1;
}

async function doctor(session: Session, flags: DoctorFlags): Promise<void> {
  const { call, output } = session;
  const { only, to, lookIn, keepDays } = flags;
  const links = Object.fromEntries(
    (flags.link ?? []).map(folderPair).map(({ from, to: id }) => [from.replace(/^(local_)?/, 'local_'), id]),
  );
  const request = {
    only,
    to,
    lookIn,
    keepDays,
    links,
    sessions: flags.session,
    folders: flags.folder?.map(folderPair),
  };
  const diagnosis = await call('recover.diagnose', { ...request, complete: true });
  if (flags.diagnostics) {
    const report = await call('recover.diagnostics', request);
    process.stdout.write(output.json ? `${JSON.stringify({ diagnostics: report })}\n` : report);
    return;
  }
  if (flags.fix) await fix(session, request, diagnosis, flags.dryRun ?? false);
  else await output.result({ findings: rowsOf(diagnosis), problems: diagnosis.problems }, () => forPeople(diagnosis));
  for (const { message, remediation } of diagnosis.problems) output.notice(`${message} ${remediation}`);
}

export function addDoctorCommand(program: Command, output: Output): void {
  program
    .command('doctor')
    .description('find lost and damaged sessions, and with --fix bring them back')
    .option('--fix', 'apply the remedies that need no choice, and those that are named')
    .option('--only <kind>', 'only this kind of finding, repeatable', repeated)
    .option('--session <id>', 'only this session, repeatable', repeated)
    .option('--to <profile>', 'the profile for sessions of unknown origin')
    .option('--folder <old=new>', 'where a project that has moved is now, repeatable', repeated)
    .option('--link <record=transcript>', 'the transcript of a record that has lost it, repeatable', repeated)
    .option('--look-in <dir>', 'also search this system backup or old disk, read-only')
    .option(
      '--keep-days <number>',
      'what "expiring" raises cleanupPeriodDays to (default: 3650)',
      wholeNumber(1, 100_000),
    )
    .option('--dry-run', 'with --fix, show what would happen and write nothing')
    .option('--diagnostics', 'print a report for a bug tracker, with nothing personal in it')
    .action((flags) => withSession(output, (session) => doctor(session, flags)));
}
