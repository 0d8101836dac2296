import { execFile } from 'node:child_process';
import type { Env } from './system';

const TIME_LIMIT_MS = 10_000;

export type Run = (program: string, args: string[], timeLimitMs?: number) => Promise<string>;

/** Runs system programs for their output: no shell, no input, and a time limit. */
export function runnerFor(env: Env): Run {
  return (program, args, timeout = TIME_LIMIT_MS) =>
    new Promise((resolve, reject) => {
      const options = { env, timeout, killSignal: 'SIGKILL', windowsHide: true, maxBuffer: 32 << 20 } as const;
      execFile(program, args, options, (error, stdout) => (error ? reject(error) : resolve(stdout))).stdin?.end();
    });
}
