import { isPresent, unique } from '../../../shared/collections';
import type { SessionView } from '../../../shared/library';
import type { ResumeChoices } from '../../../shared/resume';
import { listOf } from '../../../shared/words';
import type { Context } from '../base/context';
import { readJsonObject } from '../base/files/read';
import { awaitFolderAccess } from '../base/platform/folder-access';
import { cliAccountFiles, defaultClaudeCodeDir } from '../base/platform/folders';
import { crossesWsl, isInsideWsl } from '../base/platform/system';
import { type Label, readCliLabel } from '../formats/desktop/labels';
import type { TranscriptFile } from '../formats/transcripts/files';
import { type Library, type Profile, signedInProfile } from '../model/library/model';
import type { ListedSession } from '../model/library/session-views';
import { cliExclusionRefusal, desktopExclusionRefusal } from './kept-out';
import { ObstacleError } from './obstacle';
import type { RunSources } from './sources';

/** A session, with what decides how it can be resumed. */
export interface ResumeTarget {
  view: SessionView;
  library: Library;
  /** Its current transcript, where that is in a Claude Code folder. */
  transcript: TranscriptFile | undefined;
  claudeCodeDir: string;
  profiles: Profile[];
  remote: 'ssh' | 'wsl' | 'cloud' | null;
}

function remoteKindOf({ transcript, records }: SessionView): ResumeTarget['remote'] {
  if (transcript !== 'remote') return null;
  const fields = readJsonObject(records[0]?.file ?? '');
  if (fields?.sshConfig) return 'ssh';
  return fields?.wslConfig ? 'wsl' : 'cloud';
}

export async function resumeTargetOf({ context, sessions, store }: RunSources, name: string): Promise<ResumeTarget> {
  const [{ view }] = (await sessions.findAll([name])) as [ListedSession];
  await awaitFolderAccess([view.project, view.cwd]);
  const library = await store.current();
  const files = library.transcripts.get(view.cliSessionId ?? '') ?? [];
  const transcript = files.find(({ path }) => path === view.transcriptFile) ?? files[0];
  const profiles = view.records
    .map(({ profileId }) => library.profiles.find(({ id }) => id === profileId))
    .filter(isPresent);
  const claudeCodeDir = transcript?.claudeCodeDir ?? profiles[0]?.root.claudeCodeDir ?? defaultClaudeCodeDir(context);
  return { view, library, transcript, claudeCodeDir, profiles, remote: remoteKindOf(view) };
}

const COWORK_REFUSAL = 'Cowork tasks continue only in Claude Desktop’s Cowork tab.';

/** Says why `claude` on this computer cannot run the session, or null if it can. */
export function cliRefusal(context: Context, { view, remote, transcript, claudeCodeDir }: ResumeTarget): string | null {
  if (view.origin === 'cowork') return COWORK_REFUSAL;
  if (view.remains && view.origin === 'terminal')
    return 'Its messages are missing, and what is left cannot be resumed.';
  if (remote === 'ssh') return `This session runs on ${view.sshHost ?? 'another computer'}, over SSH.`;
  if (view.transcript === 'staged') return 'Claude Desktop has imported this session. Open it there once first.';
  if (remote === 'cloud') return 'This session runs in the cloud.';
  const crossesBoundary = crossesWsl(context, claudeCodeDir);
  if (isInsideWsl(context)) {
    if (remote === 'wsl' && !transcript) return 'This session runs in another WSL distribution.';
    return crossesBoundary ? 'This session runs in Windows, outside WSL.' : null;
  }
  return remote === 'wsl' || crossesBoundary
    ? 'This session runs inside WSL. Start Claude Sessions there to resume it.'
    : null;
}

/** The session's record in the profile that Desktop shows. */
export function visibleRecord({ view, library }: ResumeTarget): SessionView['records'][number] | undefined {
  return view.records.find(({ profileId, damage }) => profileId === library.signedIn?.profileId && !damage);
}

export function desktopRefusal(context: Context, target: ResumeTarget): string | null {
  const { view, library, remote, transcript } = target;
  if (view.origin === 'cowork') return COWORK_REFUSAL;
  if (library.roots.length === 0) return 'Claude Desktop was not found on this computer.';
  if (visibleRecord(target)) return null;
  if (remote) return 'Claude Desktop does not list it. Copy it to the signed-in account first.';
  const desktopReadsFrom = signedInProfile(library)?.root.claudeCodeDir ?? defaultClaudeCodeDir(context);
  const isReachable = library.transcripts
    .get(view.cliSessionId ?? '')
    ?.some((file) => file.claudeCodeDir === desktopReadsFrom);
  return transcript && !isReachable ? 'Its messages are in a folder that Claude Desktop does not read.' : null;
}

/** Exclusions apply only to an import: opening a session that Desktop already lists adds it to no account. */
export function importRefusal(target: ResumeTarget): string | null {
  const { library, view } = target;
  return visibleRecord(target) ? null : desktopExclusionRefusal(library, [view.project, view.cwd]);
}

/** The CLI's own login, which need not be Desktop's. */
export const cliAccountOf = (context: Context, claudeCodeDir: string): Label | undefined =>
  cliAccountFiles(context, claudeCodeDir).map(readCliLabel).find(isPresent);

const accountNameOf = ({ email, organization }: Label): string =>
  email && organization && !organization.includes(email)
    ? `${email} (${organization})`
    : (email ?? organization ?? 'an unnamed account');

export function requireSameOrganisation(context: Context, { claudeCodeDir, profiles }: ResumeTarget): void {
  const account = cliAccountOf(context, claudeCodeDir);
  // Desktop's folder names are not always whole ids.
  if (!account || profiles.length === 0 || profiles.some(({ org }) => account.org.startsWith(org))) return;
  throw new ObstacleError(
    'other_organisation',
    `This session belongs to ${listOf(unique(profiles.map(({ name }) => name)))}, but Claude Code is signed in as ${accountNameOf(account)}.`,
    'Continuing will send the whole session to that other organisation.',
  );
}

export function choicesFor(context: Context, target: ResumeTarget): Omit<ResumeChoices, 'folder'> {
  const { library, view } = target;
  const account = cliAccountOf(context, target.claudeCodeDir);
  const refusal = cliRefusal(context, target) ?? cliExclusionRefusal(library, account, [view.project, view.cwd]);
  return {
    refusals: {
      here: refusal,
      desktop: desktopRefusal(context, target) ?? importRefusal(target),
      terminal: refusal,
      tmux: refusal ?? (context.platform === 'win32' ? 'Windows has no tmux.' : null),
      command: refusal,
    },
    account: account && !refusal ? accountNameOf(account) : null,
  };
}
