import type { AskRequest, AskResult } from '../../../../shared/chat';
import { isPresent, maxBy, unique } from '../../../../shared/collections';
import { AppError } from '../../../../shared/errors';
import { isObject, type JsonObject, objectsIn, textOf, wordsFor } from '../../../../shared/json';
import { isSamePath } from '../../../../shared/paths';
import { statOf } from '../../base/files/read';
import { cwdAsCliSpells } from '../../base/platform/cli-cwd';
import { faultBeforeResume, warningsOf } from '../../claude-cli/fault-check';
import { ObstacleError } from '../../claude-cli/obstacle';
import { alreadyLiveError, type PreparedRun, prepareRun } from '../../claude-cli/prepare';
import { requireSameOrganisation, resumeTargetOf } from '../../claude-cli/target';
import type { Services } from '../../services';
import { failureOfExit, failureOfResult, hangError } from './failures';
import { printFlags } from './flags';
import { ClaudeProcess } from './process';

/** With `verbose` in the user's settings, the output is an array of every frame. */
function resultIn(lines: string[]): JsonObject | undefined {
  const parsed = (text: string): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return null;
    }
  };
  return [lines.join('\n'), ...lines]
    .flatMap(parsed)
    .filter(isObject)
    .findLast(({ type }) => type === 'result');
}

/** `--continue` takes the folder's newest session, so that one must pass the same checks as a named session. Gives the warnings. */
async function requireNewestResumable(services: Services, cwd: string, request: AskRequest): Promise<string[]> {
  const { fork, agreed } = request;
  const inFolder = (await services.sessions.all()).filter(
    ({ view }) => view.transcriptFile && view.cwd && isSamePath(view.cwd, cwdAsCliSpells(cwd)),
  );
  // The CLI may choose by the last message or by the file that was last opened, so both candidates are checked.
  const lastOpened = maxBy(inFolder, ({ view }) => statOf(view.transcriptFile ?? '')?.mtimeMs ?? 0);
  const live = fork ? [] : (await services.activity.check()).live;
  for (const { ids, view } of unique([inFolder[0], lastOpened].filter(isPresent))) {
    const running = live.find(({ sessionId }) => ids.includes(sessionId));
    if (running) throw alreadyLiveError(running);
    if (!agreed.includes('other_organisation'))
      requireSameOrganisation(services.context, await resumeTargetOf(services, view.id));
  }
  const newest = lastOpened && (await resumeTargetOf(services, lastOpened.view.id));
  return newest ? warningsOf(await faultBeforeResume(services, newest, request), request) : [];
}

async function runTurn(
  services: Services,
  { run }: PreparedRun,
  request: AskRequest,
  closing: AbortSignal,
): Promise<JsonObject> {
  closing.throwIfAborted();
  const lines: string[] = [];
  const claude = new ClaudeProcess(services.context, run, (line) => lines.push(line));
  // On stdin, a prompt can be of any length and can start with a dash.
  claude.write(request.text);
  claude.closeInput();
  let stopReason: Error | undefined;
  const stopBecause = (why: Error) => (): void => {
    stopReason = why;
    void claude.end();
  };
  const onClose = stopBecause(
    new AppError('error', 'The turn was cancelled.', 'What Claude had written is in the session.'),
  );
  const timedOut = hangError(`Claude did not finish within ${request.timeoutSeconds} s, and was stopped.`);
  const timer = setTimeout(stopBecause(timedOut), request.timeoutSeconds * 1000);
  closing.addEventListener('abort', onClose);
  const exit = await claude.exited;
  clearTimeout(timer);
  closing.removeEventListener('abort', onClose);
  await claude.end();
  const result = resultIn(lines);
  const failure = result ? failureOfResult(result) : failureOfExit(exit);
  if (failure || !result) throw stopReason ?? failure;
  return result;
}

async function runAndAnswer(
  services: Services,
  request: AskRequest,
  closing: AbortSignal,
): Promise<Omit<AskResult, 'recovered'>> {
  const { continueLast, persist, allowedTools, fork } = request;
  const prepared = await prepareRun(services, request, {
    args: [
      ...printFlags(request),
      '--output-format',
      'json',
      ...(allowedTools ? ['--allowed-tools', allowedTools] : []),
      ...(persist ? [] : ['--no-session-persistence']),
      ...(continueLast ? ['--continue', ...(fork ? ['--fork-session'] : [])] : []),
    ],
    newId: request.sessionId ?? null,
  });
  const warnings = continueLast ? await requireNewestResumable(services, prepared.run.cwd, request) : [];
  const result = await runTurn(services, prepared, request, closing);
  const denials = objectsIn(result.permission_denials);
  return {
    result: textOf(result.result) ?? '',
    sessionId: textOf(result.session_id),
    costUsd: typeof result.total_cost_usd === 'number' ? result.total_cost_usd : null,
    deniedTools: unique(denials.map(({ tool_name: name }) => wordsFor(name))),
    warnings: [...warnings, ...prepared.warnings],
  };
}

/** Runs one turn with nobody there to answer prompts, so the CLI refuses any tool that would need permission. */
export async function askOnce(services: Services, request: AskRequest, closing: AbortSignal): Promise<AskResult> {
  const { session, continueLast, sessionId, fork, recover } = request;
  if (session !== undefined && continueLast)
    throw new AppError(
      'invalid_input',
      'A session was named, and the folder’s latest was asked for too.',
      'Choose one of the two.',
    ).because('session_and_continue');
  if (sessionId !== undefined && (session !== undefined || continueLast) && !fork)
    throw new AppError(
      'invalid_input',
      'Only a new session or a fork can be given an id.',
      'Fork it, or leave the id out.',
    ).because('new_id_without_fork');
  // From another folder the CLI would write a second file with that id, and then find neither.
  if (sessionId !== undefined && (await services.store.current()).transcripts.has(sessionId.toLowerCase()))
    throw new AppError(
      'invalid_input',
      `There is a session ${sessionId} already.`,
      'Give that id as the session to continue, or choose another.',
    );
  try {
    return { ...(await runAndAnswer(services, request, closing)), recovered: false };
  } catch (error) {
    const isGone = error instanceof ObstacleError && error.obstacle.kind === 'no_conversation';
    const isUnknown =
      !(error instanceof ObstacleError) && error instanceof AppError && error.problem.code === 'not_found';
    if (!recover || !(isGone || isUnknown)) throw error;
    const afresh = { ...request, continueLast: false, fresh: true, session: isGone ? session : undefined };
    return { ...(await runAndAnswer(services, afresh, closing)), recovered: true };
  }
}
