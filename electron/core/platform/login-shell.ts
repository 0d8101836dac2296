import type { Run } from './run';
import type { Env, System } from './system';

const WANTED = ['CLAUDE_CONFIG_DIR', 'CLAUDE_SESSIONS_DATA_DIR', 'CLAUDE_SESSIONS_HOME'];
const MARK = '<<claude-sessions>>';
const TIME_LIMIT_MS = 3000;

/**
 * An app started from the Dock or a launcher has none of the variables in the user's shell profile.
 * Only the ones we need are asked for, so that no secret in the environment passes through us.
 */
export async function withLoginShellEnv({ platform, env }: System, run: Run): Promise<Env> {
  if (platform === 'win32' || !env.SHELL || env.TERM) return env;
  // `echo` and `printenv` mean the same in every shell; the marks set the values apart from a greeting.
  const script = `${WANTED.map((name) => `echo '${MARK}'; printenv ${name}; `).join('')}echo '${MARK}'`;
  const output = await run(env.SHELL, ['-i', '-l', '-c', script], TIME_LIMIT_MS).catch(() => '');
  const values = output.split(`${MARK}\n`).slice(1, -1);
  const found = WANTED.map((name, index) => [name, values[index]?.replace(/\n$/, '')]).filter(([, value]) => value);
  return { ...Object.fromEntries(found), ...env };
}
