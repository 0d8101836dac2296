import type { Safety } from '../../../../../shared/backup';
import { formatCount, plural } from '../../../../../shared/words';
import { isDesktopEntrypoint } from '../../../formats/transcripts/entrypoints';
import type { TranscriptFile } from '../../../formats/transcripts/files';
import type { DiagnosisContext } from '../context';
import { aboutSession, type Detection, type Detector, type RemedyPlan } from '../detector';
import { cleanupPeriodStep } from '../remedies/cleanup-setting';
import { groupForOtherFiles } from '../remedies/groups';

const DAY_MS = 86_400_000;
const WARNING_DAYS = 7;

function planToKeepLonger(claudeCodeDir: string, days: number): RemedyPlan {
  const group = groupForOtherFiles(
    claudeCodeDir,
    {
      title: `Keep sessions for ${formatCount(days)} days`,
      project: null,
      notes: [{ tone: 'info', text: 'Will change how long Claude Code keeps sessions, and no other setting' }],
    },
    [cleanupPeriodStep(claudeCodeDir, days)],
  );
  return { steps: [], sharedGroups: [group] };
}

function offerToKeep(context: DiagnosisContext, file: TranscriptFile): Pick<Detection, 'mode' | 'remedy' | 'plan'> {
  const { keepDays } = context.request;
  if (context.library.retention[file.claudeCodeDir]?.isManaged)
    return { mode: 'none', remedy: 'Back it up. Your organisation sets this period, so you cannot raise it.' };
  const isFromDesktop = isDesktopEntrypoint(context.summaryOf(file).entrypoint);
  if (isFromDesktop || keepDays <= (context.library.retention[file.claudeCodeDir]?.terminal ?? 0))
    return { mode: 'none', remedy: 'Back it up, or raise the clean-up period in Claude Code’s own settings.' };
  return {
    mode: 'request',
    remedy: `Claude Code can be told to keep sessions for ${formatCount(keepDays)} days.`,
    plan: () => planToKeepLonger(file.claudeCodeDir, keepDays),
  };
}

const SAFETY_WORDS: Record<Safety, string> = {
  safe: 'is in your backups',
  not_backed_up: 'is not backed up',
  damaged: 'its backup is damaged',
  unknown: 'its backup cannot be checked now',
};

export const expiring: Detector = {
  defersTo: [],
  headline: (count) => `Claude Code will delete ${plural(count, 'session')} within a week`,
  explanation: 'It deletes sessions that have not been used for a while, 30 days by default.',
  action: 'Keep them longer',
  async *detect(context) {
    const { library, request, machine } = context;
    // Settings that cannot be parsed stop Claude Code's sweep, so nothing would be found.
    // Planning the change throws for them, which tells a user who asked for this kind why.
    if (request.only.includes('expiring'))
      for (const dir of library.claudeCodeDirs)
        if (!library.retention[dir]?.isManaged) cleanupPeriodStep(dir, request.keepDays);
    for (const session of context.sessions) {
      const { id, expiresAt, cliSessionId, transcriptFile, origin } = session.view;
      const daysLeft = Math.ceil(((expiresAt ?? Infinity) - machine.now()) / DAY_MS);
      if (daysLeft > WARNING_DAYS || context.isLive(id)) continue;
      const file = library.transcripts.get(cliSessionId ?? '')?.find((copy) => copy.path === transcriptFile);
      if (!file) continue;
      const isScripted = origin === 'terminal' && context.summaryOf(file).entrypoint?.startsWith('sdk-');
      if (isScripted) continue;
      const when = daysLeft > 0 ? `in ${plural(daysLeft, 'day')}` : 'any day now';
      yield {
        ...aboutSession(session),
        section: 'at_risk',
        cause: `It will be deleted ${when}, and ${SAFETY_WORDS[await context.safety.ofSession(session)]}.`,
        ...offerToKeep(context, file),
      };
    }
  },
};
