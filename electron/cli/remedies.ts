import type { Transport } from '../../shared/api';
import type { Problem, ProblemReason } from '../../shared/errors';

const SEE_PROFILES = 'Run "claude-sessions list" to see the accounts.';

/** The core words its remedies for the window. Here they are flags and commands. */
const REMEDIES: Partial<Record<ProblemReason, string | ((problem: Problem) => string)>> = {
  unknown_session: 'Run "claude-sessions sessions --all" to see the ids.',
  unknown_source_session: 'Run "claude-sessions sessions" to see them.',
  ambiguous_undelete: 'Give --undelete more of the id.',
  unknown_prompt: 'Run "claude-sessions show ID --json" to see the uuid of each prompt.',
  unknown_profile: SEE_PROFILES,
  unknown_receipt: 'Run "claude-sessions history" to see the receipts.',
  unknown_backup: 'Run "claude-sessions backup list" to see the backups.',
  unknown_computer: 'Run "claude-sessions computers" to see them.',
  unknown_launch: 'Run "claude-sessions launches" to see them.',
  unknown_rule: 'Run "claude-sessions rules" to see them.',
  not_running: 'Run "claude-sessions live" to see them.',
  no_desktop_data:
    'Set CLAUDE_SESSIONS_DATA_DIR to the folder that holds claude-code-sessions, or add that folder in Settings.',
  damaged_record: 'The Recover screen, or "claude-sessions doctor", can fix it.',
  no_destination: 'Name the destination with --to ACCOUNT/ORG, or open the Code tab in Claude Desktop once.',
  unknown_destination: `${SEE_PROFILES} For an account that Desktop has never used, give its whole ACCOUNT/ORG and add --create.`,
  ambiguous_destination: 'Give --to more of ACCOUNT/ORG.',
  same_profile: 'Name another account with --from or --to.',
  nothing_to_undo: 'Run "claude-sessions history" to see past changes.',
  settings_unreadable:
    'Fix that file, go back to its last good copy with "claude-sessions settings restore", or start afresh without your exclusions with "claude-sessions settings reset".',
  no_good_settings: 'Fix the file, or start afresh with "claude-sessions settings reset".',
  nothing_to_back_up: 'Set CLAUDE_CONFIG_DIR or CLAUDE_SESSIONS_DATA_DIR, or add the folder in Settings.',
  needs_passphrase: 'Give its passphrase, with --passphrase-file in a script.',
  vault_locked: 'Give their passphrase once: claude-sessions backup folder --passphrase-file FILE',
  on_other_computer: 'Add --continue-here to bring it over first.',
  only_in_backup: ({ session }) => `Restore it first: claude-sessions backup restore --session ${session}`,
  vault_damaged:
    'Run "claude-sessions backup verify", then "claude-sessions backup create", which fixes what is still on disk. If damage is left, run "claude-sessions backup accept-damage".',
  nothing_chosen: 'Give --session ID or --older-than DAYS.',
  session_and_continue: 'Give a session or --continue, not both.',
  new_id_without_fork: 'Add --fork, or leave out --session-id.',
};

export const isProblem = (value: unknown): value is Problem =>
  typeof value === 'object' && value !== null && 'code' in value && 'message' in value && 'remediation' in value;

function reworded(problem: Problem): Problem {
  const remedy = problem.reason && REMEDIES[problem.reason];
  if (!remedy) return problem;
  return { ...problem, remediation: typeof remedy === 'string' ? remedy : remedy(problem) };
}

/** Problems also lie deep inside results. The backend still holds those objects, so each one that changes is copied. */
function rewordedThroughout<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (isProblem(value)) return reworded(value) as Value;
  let result = value;
  for (const key in value) {
    const child = rewordedThroughout(value[key]);
    if (child === value[key]) continue;
    if (result === value) result = Object.assign(Array.isArray(value) ? [] : {}, value);
    result[key] = child;
  }
  return result;
}

export function withCommandLineRemedies(backend: Pick<Transport, 'call'>): Pick<Transport, 'call'> {
  return { call: async (method, input) => rewordedThroughout(await backend.call(method, input)) };
}
