import os from 'node:os';

// Tests write, kill and undo. They start only in the scratch home that `npm test` makes.
const scratch = process.env.TEST_SCRATCH;
const inherited = Object.keys(process.env).filter((name) => /^(CLAUDE|ANTHROPIC|XDG_|APPDATA|LOCALAPPDATA)/.test(name));

if (!scratch || !os.homedir().startsWith(scratch) || !os.tmpdir().startsWith(scratch) || inherited.length > 0) {
  throw new Error('Refusing to run outside a scratch home. Use "npm test" (or "npm test -- PATTERN").');
}

export default function setup() {}
