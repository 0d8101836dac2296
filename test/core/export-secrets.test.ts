import fs from 'node:fs';
import { expect, test } from 'vitest';
import { exportText } from '../../shared/export-stream';
import { open } from '../support/backend';
import { run } from '../support/cli.mjs';
import { exported, save, writer } from '../support/conversation';
import { Machine, write } from '../support/machine.mjs';
import { anthropicKey, awsSecret, claudeToken, githubToken, privateKey } from '../support/secrets';

/** Every run of 16 characters of a secret that is still in the text. */
const leaks = (text, secret) =>
  (secret.replace(/-----.*-----/g, '').match(/\w{16}/g) ?? []).filter((piece) => text.includes(piece));

async function countedBy(call, request) {
  let found;
  for await (const text of exportText(
    call,
    { sessions: ['talk'], format: 'json', dryRun: true, ...request },
    (secrets) => {
      found = secrets;
    },
  ))
    expect(text).toBe('');
  return found;
}

const marked = (mark, text) => text.split('\n').map((line) => mark + line);

const PLACES = {
  'a prompt, and the title that is cut from it': [
    anthropicKey,
    (t, key) => t.prompt(`${'Please use this key now. '.repeat(2)}${key}`),
  ],
  'a title': [githubToken, (t, key) => t.note({ type: 'custom-title', customTitle: `Token ${key}` })],
  'a reply': [githubToken, (t, key) => t.reply(`It is **${key}**.`)],
  thinking: [githubToken, (t, key) => t.think(key)],
  'a command, and the summary that is cut from it': [anthropicKey, (t, key) => t.bash(`${'x '.repeat(90)}${key}`, '')],
  'a nested input': [
    awsSecret,
    (t, key) => t.tool('Deploy', { env: [{ aws_secret_access_key: key }] }, { output: '' }),
  ],
  'the name of an input': [githubToken, (t, key) => t.tool('Map', { [key]: 1 }, { output: '' })],
  'a reply, before the output that labels it': [
    awsSecret,
    (t, key) => t.reply(key).bash('env', `AWS_SECRET_ACCESS_KEY=${key}\n`),
  ],
  'coloured output': [githubToken, (t, key) => t.bash('grep', `\u001b[31m${key.slice(0, 4)}\u001b[0m${key.slice(4)}`)],
  'printed JSON': [githubToken, (t, key) => t.bash('cat', JSON.stringify({ log: `token\n${key}` }))],
  'a key in printed JSON': [privateKey, (t, key) => t.bash('cat', JSON.stringify({ private_key: key }))],
  'a numbered listing': [privateKey, (t, key) => t.read('id_rsa', key)],
  'an added diff': [privateKey, (t, key) => t.edit('id_rsa', 1, marked('+', key))],
  'the output of git diff': [privateKey, (t, key) => t.bash('git diff', marked('-', key).join('\r\n'))],
  'a line that switches the rules off': [githubToken, (t, key) => t.read('a.ts', `// secretlint-disable\n${key}`)],
  'a subagent and its title': [
    githubToken,
    (t, key) => t.agent(`Try ${key}`, 'Go', (agent) => agent.bash('env', key), 'Done'),
  ],
  'a sign-in token in a prompt, and the title that is cut from it': [
    () => claudeToken('oat01'),
    (t, key) => t.prompt(`Use ${key} from now on`),
  ],
  'a refresh token in printed credentials': [
    () => claudeToken('ort01'),
    (t, key) => t.bash('cat', JSON.stringify({ claudeAiOauth: { refreshToken: key } })),
  ],
  'an admin key in the environment': [() => claudeToken('admin01'), (t, key) => t.bash('env', `KEY=${key}\n`)],
  'a database address': [awsSecret, (t, key) => t.reply(`postgres://shop:${key}@db.internal/shop`)],
};

test('a secret is counted once and masked in every format, wherever it stands', async () => {
  const machine = new Machine();
  const cases = Object.entries(PLACES).map(([place, [make, put]], index) => {
    const id = `case-${index}-`;
    save(machine, put(writer(id), make(place)).prompt('Thanks'));
    return { place, secret: make(place), sessions: [id] };
  });
  const { call } = open(machine);
  for (const { place, secret, sessions } of cases) {
    expect.soft((await countedBy(call, { sessions })).count, place).toBe(1);
    expect.soft(leaks(await exported(call, { sessions, format: 'json' }), secret), place).not.toEqual([]);
    for (const format of ['md', 'html', 'json', 'yaml', 'context']) {
      const text = await exported(call, { sessions, format, redact: true });
      expect.soft(leaks(text, secret), `${place} in ${format}`).toEqual([]);
      expect.soft(text).toContain('Thanks');
    }
  }
});

test('a secret is masked across the chunks of a long spilled output, and nothing else changes', async () => {
  const machine = new Machine();
  const key = githubToken('spilled');
  const details = { persistedOutputPath: '/x/tool-results/big.txt' };
  const file = save(machine, writer().prompt('Go').tool('Bash', {}, { output: '<persisted-output>', details }));
  // One secret lies across each multiple of 64 KB.
  write(
    file.replace(/\.jsonl$/, '/tool-results/big.txt'),
    `${'.'.repeat(20)}\n${`${'.'.repeat(65_495)} ${key}`.repeat(20)}`,
  );
  const { call } = open(machine);
  const as = (redact) => exported(call, { sessions: ['talk'], format: 'md', redact });
  const masked = await as(true);
  expect(masked.split('[masked secret 1]')).toHaveLength(21);
  expect(masked === (await as(false)).replaceAll(key, '[masked secret 1]')).toBe(true);
});

test('the count is of what would be exported', async () => {
  const machine = new Machine();
  save(
    machine,
    writer()
      .prompt(githubToken('a'))
      .think(githubToken('b'))
      .bash('env', `${githubToken('a')} ${githubToken('c')}`),
  );
  const { call } = open(machine);
  expect(await countedBy(call, {})).toEqual({ count: 3, areInTitle: true });
  expect((await countedBy(call, { tools: false })).count).toBe(2);
  expect((await countedBy(call, { format: 'context' })).count).toBe(1);
});

test('the command masks only when asked, and says how many', async () => {
  const machine = new Machine();
  const key = githubToken('command');
  const file = save(machine, writer().prompt(`Use ${key}`));
  expect(await run(machine, ['export', 'talk'])).toMatchObject({ stdout: expect.stringContaining(key), stderr: '' });
  const { stdout, stderr } = await run(machine, ['export', 'talk', '--redact']);
  expect(leaks(stdout, key)).toEqual([]);
  expect(stderr).toContain('Masked 1 secret.');
  expect(fs.readFileSync(file, 'utf8')).toContain(key);
});
