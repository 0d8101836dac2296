import type { Note, Review } from '../../../../shared/changes';
import { isPresent, sumOf } from '../../../../shared/collections';
import { folderName } from '../../../../shared/paths';
import { listOf, plural } from '../../../../shared/words';
import type { AccountFieldKind } from '../../formats/desktop/account-fields';
import type { DesktopRecord } from '../../formats/desktop/record';
import { type Copy, isArchived, type Profile, type transcriptStateOf } from '../../model/library/model';
import { notesOf } from '../notes';
import type { MigrationVerdict } from './rules';
import type { StagedTransfer, TranscriptTransfer } from './transcript-transfers';

/** One session that a migration will copy or update. */
export interface SessionMigration {
  copy: Copy;
  destination: Profile;
  verdict: Exclude<MigrationVerdict, { kind: 'skip' }>;
  exact: boolean;
  transfers: TranscriptTransfer[];
  staged: StagedTransfer | null;
  transcript: ReturnType<typeof transcriptStateOf>;
  /** The destination deleted it, and the user has asked for it by name. */
  undeletes: boolean;
}

/** Names the connectors and grants that stay with the source account. */
function leftBehind({ accountFields }: DesktopRecord): string | null {
  const filled = accountFields.filter(({ entries }) => entries > 0);
  if (filled.length === 0) return null;
  const ofKind = (kind: AccountFieldKind): typeof filled => filled.filter((field) => field.kind === kind);
  const servers = filled.find(({ name }) => name === 'remoteMcpServersConfig')?.entries;
  const grants = sumOf(ofKind('grant'), ({ entries }) => entries);
  const parts = [
    servers ? plural(servers, 'connector') : ofKind('connector').length > 0 && 'connector settings',
    grants > 0 && plural(grants, 'permission grant'),
    ofKind('ownership').length > 0 && 'account links',
  ].filter(isPresent);
  if (parts.length === 0) return null;
  const text = `${listOf(parts)} ${parts.length === 1 && parts[0]?.startsWith('1 ') ? 'stays' : 'stay'} behind`;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What the user should know about one session before it is copied, the most pressing first. */
export function notesFor({ copy, verdict, exact, transfers, staged, transcript, undeletes }: SessionMigration): Note[] {
  const { record } = copy;
  const placement = verdict.kind === 'copy' ? verdict.placement : undefined;
  const brought = transfers.filter((transfer) => transfer.kind === 'bring');
  const replaces = brought.some(({ steps }) => steps.some(({ kind }) => kind === 'replace'));
  const warnings = [
    ...brought.flatMap(({ unreadable }) =>
      unreadable.map(({ message }) => `Some of its files will stay behind. ${message}`),
    ),
    transcript === 'missing' && 'Its messages are missing: it will open empty',
    transfers.some(({ kind }) => kind === 'diverged') && 'Its messages differ there; both will be kept',
  ];
  const facts = [
    verdict.kind === 'update' && 'Will update the copy there',
    undeletes && 'Was deleted there',
    placement?.kind === 'detached' && 'Will continue in the main repository',
    placement?.kind === 'relocated' && `Will continue in ${folderName(placement.folder)}`,
    brought.length > 0 && (replaces ? 'Will replace the shorter version there' : 'Its messages will be copied too'),
    transfers.some(({ kind }) => kind === 'move') && 'Its messages will move to that folder',
    staged !== null && 'Its imported messages will be copied too',
    !exact && leftBehind(record),
    !exact &&
      verdict.kind === 'copy' &&
      record.bypassesPermissions &&
      '“Bypass permissions” will become “Accept edits”',
    verdict.kind === 'copy' && isArchived(copy) && 'Archived',
  ];
  return notesOf(warnings, facts);
}

/** Desktop spares a transcript only while a record in the same root, or its third-party twin, names it. */
function seeEachOther(a: Profile, b: Profile): boolean {
  const family = ({ root }: Profile): string => root.dir.replace(/-3p$/i, '');
  return a.root === b.root || family(a) === family(b);
}

const HAZARDS: Record<string, { applies(migration: SessionMigration): boolean; text(destination: string): string }> = {
  other_organisation: {
    applies: ({ copy, destination }) => copy.profile.org !== destination.org,
    text: (destination) => `Continuing a session will send its messages to ${destination}.`,
  },
  shared_worktree: {
    applies: ({ copy, verdict }) =>
      copy.record.worktreePath !== null &&
      (verdict.kind === 'update' ? !verdict.keepsPlace : verdict.placement.kind === 'unchanged'),
    text: () => 'A session with a worktree shares it with its copy: archiving or deleting either one can remove it.',
  },
  shared_transcript: {
    applies: ({ copy: { profile, record }, destination }) =>
      !record.isRemote &&
      profile.root.claudeCodeDir === destination.root.claudeCodeDir &&
      !seeEachOther(profile, destination),
    text: () =>
      'These come from another Desktop installation: deleting a session in either one deletes its messages for both.',
  },
  linked_profile: {
    applies: ({ destination }) => destination.isLink,
    text: (destination) =>
      `The folder of ${destination} is a link. Claude Desktop will list the sessions, but cannot save changes to them.`,
  },
  exact_copy: {
    applies: ({ copy, exact }) => exact && (copy.record.bypassesPermissions || leftBehind(copy.record) !== null),
    text: (destination) => `An exact copy carries connectors and permission grants into ${destination}.`,
  },
};

export function hazardsOf(migration: SessionMigration): string[] {
  return Object.keys(HAZARDS).filter((id) => HAZARDS[id]?.applies(migration));
}

export function describeHazards(ids: Set<string>, destination: Profile): Review['hazards'] {
  return Object.entries(HAZARDS).flatMap(([id, { text }]) => (ids.has(id) ? { id, text: text(destination.name) } : []));
}
