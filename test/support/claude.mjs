import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { inProject } from './cli.mjs';
import { write } from './machine.mjs';
import { startMockApi } from './mock-api.mjs';

export const CLAUDE = inProject('test/real-cli/node_modules/@anthropic-ai/claude-code/bin/claude.exe');

const DUMMY_KEY = 'dummy-key-that-only-the-mock-ever-sees';

/**
 * Points a machine's environment at the pinned real CLI, a mock API of its own and a private tmux socket.
 * Call it inside a test, before starting anything on that machine.
 */
export async function withClaude(machine) {
  const api = await startMockApi();
  // Short, since a socket's path may not pass about 100 bytes.
  const sockets = fs.mkdtempSync(path.join(os.tmpdir(), 's'));
  Object.assign(machine.env, {
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: api.url,
    // Whatever else it might ask for goes to the mock too, which refuses it.
    HTTPS_PROXY: api.url,
    NO_PROXY: '127.0.0.1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_TMPDIR: sockets,
    XDG_RUNTIME_DIR: sockets,
    TMUX_TMPDIR: sockets,
    LANG: 'C.UTF-8',
  });
  const tmux = (...args) => spawnSync('tmux', args, { env: machine.env, encoding: 'utf8' }).stdout.trim();
  onTestFinished(() => {
    if (fs.readdirSync(sockets).some((name) => name.startsWith('tmux-'))) tmux('kill-server');
    api.close();
  });

  /** One turn in print mode, with none of our code in between. Gives the CLI's result: `result`, `session_id`. */
  const turn = (prompt, { cwd = machine.project(), resume, flags = [], env } = {}) =>
    new Promise((resolve, reject) => {
      const args = ['--print', '--output-format', 'json', ...(resume ? ['--resume', resume] : []), ...flags];
      execFile(CLAUDE, args, { cwd, env: { ...machine.env, ...env } }, (error, stdout, stderr) =>
        stdout ? resolve(JSON.parse(stdout)) : reject(new Error(stderr || error.message)),
      ).stdin.end(prompt);
    });

  return {
    api,
    tmux,
    turn,
    /** What a resume would remember, found without changing any file. */
    recall: async (id, options) =>
      (await turn('Recall', { ...options, resume: id, flags: ['--fork-session', '--no-session-persistence'] })).result,
    /** Lets the terminal interface start unattended, in these folders. */
    onboard: (trusted, more = {}) =>
      write(path.join(machine.home, '.claude.json'), {
        hasCompletedOnboarding: true,
        theme: 'dark',
        customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
        projects: Object.fromEntries(trusted.map((dir) => [dir, { hasTrustDialogAccepted: true }])),
        ...more,
      }),
    transcriptOf: (id) =>
      fs
        .readdirSync(path.join(machine.claudeDir, 'projects'))
        .map((dir) => path.join(machine.claudeDir, 'projects', dir, `${id}.jsonl`))
        .find((file) => fs.existsSync(file)),
  };
}

export function writeProgram(file, script) {
  fs.chmodSync(write(file, `#!/bin/sh\n${script}\n`), 0o755);
  return file;
}

/** A shell script in claude's place, for what the real one cannot be made to do: crash, hang, refuse, be old. */
export function standIn(machine, script, settings = {}) {
  const claudePath = writeProgram(path.join(machine.home, 'stand-in', 'claude'), script);
  machine.settings({ resume: { claudePath, ...settings } });
  return claudePath;
}

export function isRunning(pid) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}
