import { stripAnsi } from '../../../../shared/ansi';
import { type JsonObject, textOf, textsOf, wordsFor } from '../../../../shared/json';
import { noConversationError, ObstacleError } from '../../claude-cli/obstacle';
import type { Exit } from './process';

const GO_ON_REMEDY = 'Send a message to go on. Claude remembers only what was saved before it ended.';

/** Claude Code gives no code for these two failures, so they can be told only from what it prints. */
function recognisedFailure(output: string): ObstacleError | null {
  if (/^(Error: )?No conversation found/m.test(output)) return noConversationError(output);
  if (!output.includes('--allow-account-switch')) return null;
  return new ObstacleError(
    'account_switch',
    'Claude Code refused to continue: this session was begun under another account.',
    'Allowing the switch will send the whole session to the account that it is signed in to now.',
    output,
  );
}

/** Null for a turn that went well. An API error comes with the subtype `success`, so only `is_error` tells. */
export function failureOfResult(result: JsonObject): ObstacleError | null {
  if (result.is_error !== true && result.subtype === 'success') return null;
  const output = [textOf(result.result), ...textsOf(result.errors)].filter(Boolean).join('\n');
  if (result.subtype === 'error_max_budget_usd') {
    return new ObstacleError(
      'budget',
      'The budget is used up, so Claude stopped.',
      'Raise or remove the cap to go on.',
      output,
    );
  }
  const isSignedOut = /\/login|not logged in|invalid api key|authentication/i.test(output);
  return (
    recognisedFailure(output) ??
    new ObstacleError(
      'api_error',
      isSignedOut ? 'Claude Code is not signed in.' : 'Claude could not finish this turn.',
      isSignedOut
        ? 'Run claude in a terminal, sign in there, and send it again.'
        : 'Send it again, perhaps with another model.',
      output || wordsFor(result.subtype),
    )
  );
}

export function failureOfExit({ cause, stderr }: Exit): ObstacleError {
  const output = stripAnsi(stderr);
  return (
    recognisedFailure(output) ??
    new ObstacleError('crash', `Claude Code ended without finishing (${cause}).`, GO_ON_REMEDY, output)
  );
}

export const hangError = (message: string): ObstacleError => new ObstacleError('hang', message, GO_ON_REMEDY);
