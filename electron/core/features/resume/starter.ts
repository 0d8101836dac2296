import { AppError, messageOf } from '../../../../shared/errors';
import { folderName } from '../../../../shared/paths';
import type { Invocation, Launch, StartRequest, StartResult } from '../../../../shared/resume';
import { withLock } from '../../base/files/lock';
import type { EmitEvent } from '../../base/handlers';
import { commandLine, launchScript, shellKindOf } from '../../base/platform/command-line';
import { faultBeforeResume, warningsOf } from '../../claude-cli/fault-check';
import { requireNotExcluded } from '../../claude-cli/kept-out';
import { newerTurnsBeforeResume, warningsOfNewerTurns } from '../../claude-cli/newer-turns';
import { noConversationError, ObstacleError, requireLauncher } from '../../claude-cli/obstacle';
import { alreadyLiveError, liveProcessOf, prepareRun, START_LOCK } from '../../claude-cli/prepare';
import { type Claude, searchPathFor } from '../../claude-cli/program';
import { resumeSettingsOf } from '../../claude-cli/settings';
import {
  desktopRefusal,
  importRefusal,
  type ResumeTarget,
  resumeTargetOf,
  visibleRecord,
} from '../../claude-cli/target';
import { LaunchLog } from '../../formats/launches/launch-log';
import { signedInProfile } from '../../model/library/model';
import type { Services } from '../../services';
import { openTerminal } from './open-terminal';
import { Tmux } from './tmux';

const CLAUDE_ON_PATH: Claude = { path: 'claude', command: ['claude'] };

type LaunchFacts = Pick<Launch, 'action' | 'sessionId' | 'resumes' | 'title' | 'warnings'>;

/** Starts a session somewhere other than our own window. */
export class Starter {
  constructor(
    private readonly services: Services,
    private readonly log: LaunchLog,
    private readonly emit: EmitEvent,
    private readonly releaseChat: (sessionId: string) => Promise<void>,
  ) {}

  async start(request: StartRequest): Promise<StartResult> {
    const { way, attach } = request;
    if (way === 'desktop') return this.inDesktop(await this.targetOf(request), request);
    if (attach) return this.attachToLive(await this.targetOf(request), way === 'command' ? way : 'terminal');
    if (way === 'command') return this.startClaude(request);
    // The launch is saved before the lock is let go of, so whoever comes next finds the session live.
    return withLock(this.services.context.dataDir, START_LOCK, () => this.startClaude(request));
  }

  private async startClaude(request: StartRequest): Promise<StartResult> {
    const { way, waitSeconds } = request;
    const tmux = way === 'tmux' ? await Tmux.require(this.services.context) : null;
    const wantsLink = request.remoteControl ?? resumeSettingsOf(this.services.context).remoteControl;
    const { run, ...facts } = await prepareRun(this.services, request, {
      optional: wantsLink ? [['--remote-control']] : [],
      release: this.releaseChat,
      fallback: way === 'command' ? CLAUDE_ON_PATH : undefined,
    });
    if (tmux) return this.inTmux(tmux, run, facts, waitSeconds);
    return way === 'command' ? this.asCommand(run, facts) : this.inTerminal(run, facts);
  }

  async attachToLaunch(
    { pane: launchedPane, sessionId, title }: Launch,
    way: 'terminal' | 'command',
  ): Promise<StartResult> {
    const tmux = await Tmux.require(this.services.context);
    const pane = (await tmux.panes()).find(({ id, pid }) => id === launchedPane?.id && pid === launchedPane.pid);
    if (!pane) throw new ObstacleError('unavailable', 'That tmux session has ended.', 'Resume the session again.');
    return this.attach(tmux, pane.id, way, { sessionId, title });
  }

  private targetOf({ session }: StartRequest): Promise<ResumeTarget> {
    if (session !== undefined) return resumeTargetOf(this.services, session);
    throw new AppError('invalid_input', 'That needs a session.', 'Name one.');
  }

  private async attachToLive(target: ResumeTarget, way: 'terminal' | 'command'): Promise<StartResult> {
    const { context } = this.services;
    const tmux = await Tmux.require(context);
    const live = await liveProcessOf(this.services, target);
    const pane = live && (await tmux.paneHolding(live.pid, await context.listProcesses(true)));
    if (pane) return this.attach(tmux, pane.id, way, { sessionId: live.sessionId, title: target.view.title });
    throw new ObstacleError(
      'unavailable',
      live ? 'This session is not in a tmux pane that can be reached from here.' : 'This session is not running.',
      live ? 'Continue it where it runs, or fork it.' : 'Resume it instead.',
    );
  }

  private attach(
    tmux: Tmux,
    pane: string,
    way: 'terminal' | 'command',
    session: Pick<LaunchFacts, 'sessionId' | 'title'>,
  ): Promise<StartResult> | StartResult {
    const { env, homeDir } = this.services.context;
    const verb = way === 'command' && env.TMUX ? 'switch-client' : 'attach-session';
    const run = { program: tmux.program, args: [verb, '-t', pane], cwd: homeDir, env: {} };
    const facts: LaunchFacts = { ...session, action: 'attach', warnings: [] };
    return way === 'command' ? this.asCommand(run, facts) : this.inTerminal(run, facts);
  }

  private asCommand(run: Invocation, { warnings }: LaunchFacts): StartResult {
    return { launch: null, command: commandLine(run, shellKindOf(this.services.context)), run, warnings };
  }

  private inTerminal(run: Invocation, facts: LaunchFacts): Promise<StartResult> {
    return this.startAndRecord({ ...facts, way: 'terminal', cwd: run.cwd }, 0, async (id) => ({
      place: await openTerminal(this.services.context, run, (script) => this.log.saveScript(id, script)),
    }));
  }

  private inTmux(tmux: Tmux, run: Invocation, facts: LaunchFacts, waitSeconds: number): Promise<StartResult> {
    return this.startAndRecord({ ...facts, way: 'tmux', cwd: run.cwd }, waitSeconds, async (id) => {
      const script = launchScript(run, searchPathFor(this.services.context, run.program), false);
      // This names only the tmux session. The conversation gets a `--name` only when the user typed one.
      const { name, pane } = await tmux.start(
        facts.title ?? folderName(run.cwd),
        await this.log.saveScript(id, script),
      );
      return { place: name, pane, wantsLink: run.args.at(-1) === '--remote-control' };
    });
  }

  private async inDesktop(target: ResumeTarget, request: StartRequest): Promise<StartResult> {
    const { agreed, fork, waitSeconds } = request;
    const { context } = this.services;
    const { view, library, transcript } = target;
    const refusal = fork ? 'Claude Desktop cannot be asked for a fork.' : desktopRefusal(context, target);
    if (refusal) throw new ObstacleError('unavailable', refusal, 'Choose another way to resume it.');
    requireNotExcluded(importRefusal(target));
    const { openLink } = requireLauncher(context);
    if (transcript) await this.releaseChat(transcript.id);
    const live = await liveProcessOf(this.services, target);
    const record = visibleRecord(target);
    if (live && !(live.inDesktop && record)) throw alreadyLiveError(live);
    if (!record && !transcript) throw noConversationError('Its messages are missing.');

    const profile = signedInProfile(library)?.name;
    const place = profile ?? 'the account that is signed in there';
    if (!record && !agreed.includes('import')) {
      const isGuess = profile && library.signedIn?.certainty === 'guessed';
      throw new ObstacleError(
        'import',
        `Claude Desktop will import this session into ${isGuess ? `the signed-in account, probably ${place}` : place}.`,
        'Continuing it there will send the session to that organisation, and Desktop trusts its folder without asking.',
      );
    }
    const url = record
      ? `claude://code/continue?session=${encodeURIComponent(record.id)}`
      : `claude://resume?session=${encodeURIComponent(view.cliSessionId ?? '')}`;
    const warnings = [
      ...warningsOfNewerTurns(await newerTurnsBeforeResume(this.services, target, request), request),
      // A session that Desktop is running has been loaded already, and is only brought to the front.
      ...(live ? [] : warningsOf(await faultBeforeResume(this.services, target, request), request)),
    ];
    const facts = { sessionId: view.cliSessionId, title: view.title, cwd: view.cwd, warnings };
    return this.startAndRecord(
      { ...facts, way: 'desktop', action: record ? 'resume' : 'import' },
      record ? 0 : waitSeconds,
      async () => {
        await openLink(url).catch((error: unknown) => {
          const remedy = 'Check that it is installed, or choose another way to resume.';
          throw new ObstacleError('unavailable', 'Claude Desktop could not be opened.', remedy, messageOf(error));
        });
        return { place };
      },
    );
  }

  /** Runs `begin` under a new launch id, and saves the launch. If it fails, no files of the launch are left. */
  private async startAndRecord(
    facts: LaunchFacts & Pick<Launch, 'way' | 'cwd'>,
    waitSeconds: number,
    begin: (id: string) => Promise<Pick<Launch, 'place'> & Partial<Launch>>,
  ): Promise<StartResult> {
    const startedAt = this.services.context.now();
    const id = LaunchLog.newId(startedAt);
    const details = await begin(id).catch((error: unknown) => {
      this.log.discard(id);
      throw error;
    });
    const launch: Launch = {
      version: 1,
      id,
      ...facts,
      startedAt,
      deadline: startedAt + waitSeconds * 1000,
      state: waitSeconds > 0 ? 'waiting' : 'started',
      pane: null,
      wantsLink: false,
      url: null,
      urlSource: null,
      ...details,
    };
    await this.log.save(launch);
    this.emit('launch.changed', launch);
    return { launch };
  }
}
