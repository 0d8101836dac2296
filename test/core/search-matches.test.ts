import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shownText } from '../../shared/shown-text';
import { SLICE_LENGTH } from '../../shared/slices';
import { open } from '../support/backend';
import { runJson } from '../support/cli.mjs';
import { save, writer } from '../support/conversation';
import { Machine, T0, WORK, write } from '../support/machine.mjs';
import { markdownReplies, renderedWords } from '../support/rendered';

const DAY = 86_400_000;

function searching(machine) {
  const { call } = open(machine);
  const hits = async (query, filters = {}) => (await call('search.run', { query, filters, complete: true })).hits;
  return { call, hits, ids: async (...question) => (await hits(...question)).map(({ session }) => session) };
}

test('the text that is indexed has the words that the window draws', () => {
  const check = (reply) => void expect(shownText(reply).split(/\s+/).filter(Boolean)).toEqual(renderedWords(reply));
  fc.assert(fc.property(markdownReplies, check), { seed: 17, numRuns: 300 });
});

test('a phrase from a message, as drawn or as written, is found at that message by search and by Find', async () => {
  const replies = fc.sample(markdownReplies, { seed: 17, numRuns: 30 }).map((text, n) => `Reply ${n}\n\n${text}`);
  const machine = new Machine();
  save(
    machine,
    replies.reduce((t, text) => t.reply(text), writer().prompt('Begin')),
  );
  const { call, ids } = searching(machine);
  const { blocks } = await call('conversation.page', { session: 'talk' });
  const forms = fc.constantFrom(renderedWords, (text) => text.split(/\s+/));
  const check = async (n, wordsOf, start, length) => {
    const words = wordsOf(replies[n]);
    const text = words
      .slice(start % words.length)
      .slice(0, length)
      .join(' ');
    fc.pre(!text.includes('"'));
    const query = `"${text}"`;
    expect(await ids(query), text).toEqual(['talk']);
    const { hits } = await call('search.hits', { session: 'talk', query });
    const { matches } = await call('conversation.find', { session: 'talk', text });
    for (const places of [hits.map(({ at }) => at), matches])
      expect(
        places.map(({ offset }) => offset),
        text,
      ).toContain(blocks[n + 1].offset);
  };
  const property = fc.asyncProperty(fc.nat(replies.length - 1), forms, fc.nat(), fc.integer({ min: 1, max: 8 }), check);
  await fc.assert(property, { seed: 17, numRuns: 250 });
});

test('words that are not in a row are no phrase, with or without marks', async () => {
  const machine = new Machine();
  save(machine, writer().prompt('Begin').reply('**alpha** beta `gamma` end'));
  const { ids } = searching(machine);
  for (const query of ['"alpha gamma"', '"**alpha** `gamma`"', '"end **alpha**"', 'alphabeta'])
    expect(await ids(query), query).toEqual([]);
});

test('the exact words outrank the same words scattered, and a session lists its other hits', async () => {
  const machine = new Machine();
  const scattered = 'at noon the ferry was late, which leaves me cold';
  save(machine, writer('scattered', { startedAt: T0 + DAY }).prompt(scattered));
  save(machine, writer('output').prompt('Go').bash('x', 'ferry leaves at noon'));
  save(
    machine,
    writer('exact').prompt('Go').prompt(scattered).reply('A ferry.').reply('The ferry **leaves** at noon.'),
  );
  const { call, hits } = searching(machine);
  const query = 'ferry leaves at noon';
  expect(await hits(query)).toMatchObject([
    { session: 'exact', snippet: { text: 'The ferry leaves at noon.' }, hasMore: true },
    { session: 'output', hasMore: false },
    { session: 'scattered' },
  ]);
  const all = await call('search.hits', { session: 'exact', query });
  expect(all.hits.map(({ at }) => at.kind)).toEqual(['prompt', 'reply']);
  expect(await call('search.hits', { session: 'exact', query, limit: 1 })).toMatchObject({
    hits: [{ at: { kind: 'reply' } }],
    isCapped: true,
  });
});

test('output in a side file is searched up to 2 MB, and each match is counted once', async () => {
  const machine = new Machine();
  const note = '<persisted-output>\nFull output saved to: /x/tool-results/big.txt\n\nPreview:\nwalrus é';
  const file = save(machine, writer().prompt('Go').bash('make', note));
  const output = `${'walrus é\n'.repeat(9000)}deep.narwhal\n${'filler\n'.repeat(300_000)}unicorn`;
  write(path.join(file.replace(/\.jsonl$/, ''), 'tool-results', 'big.txt'), output);
  const { call, hits } = searching(machine);
  const [{ at, snippet }] = await hits('deep.narwhal');
  expect([snippet.text.includes('deep.narwhal'), at.spot.isSpilled]).toEqual([true, true]);
  expect((await call('conversation.spilled', { session: 'talk', at, start: at.spot.start })).text).toContain('narwhal');
  expect([await hits('unicorn'), (await hits('big.txt')).length]).toEqual([[], 1]);
  expect((await call('conversation.find', { session: 'talk', text: 'walrus e' })).matches).toHaveLength(9000);
});

test('Find counts every match, with those of a subagent after the call that started it', async () => {
  const machine = new Machine();
  const t = writer().prompt('walrus, walrus');
  save(machine, t.agent('Helper', 'Look', (agent) => agent.reply('a walrus'), 'ok').reply('**wal**rus'));
  const find = (subagents) => open(machine).call('conversation.find', { session: 'talk', text: 'walrus', subagents });
  const { matches } = await find(true);
  expect(matches.map(({ agent, spot }) => `${agent ? 'agent' : 'main'} ${spot.nth}`)).toEqual([
    'main 0',
    'main 1',
    'agent 0',
    'main 0',
  ]);
  expect((await find(false)).matches).toHaveLength(3);
});

test('with message dates, a match counts by when it was said', async () => {
  const machine = new Machine();
  const t = writer().prompt('walrus').note({ type: 'tag', tag: 'zoo' });
  save(machine, t.chain({ type: 'user', message: { role: 'user', content: 'narwhal' } }, 10 * 86_400));
  const found = async (...args) => (await runJson(machine, ['search', ...args])).json.hits.map((hit) => hit.matchedIn);
  expect(await found('walrus', '--until', '2026-03-02')).toEqual([]);
  expect(await found('walrus', '--until', '2026-03-02', '--message-dates')).toEqual(['prompt']);
  const { ids } = searching(machine);
  const late = { since: T0 + 5 * DAY, messageDates: true };
  expect([await ids('walrus', late), await ids('narwhal', late), await ids('zoo', late)]).toEqual([
    [],
    ['talk'],
    ['talk'],
  ]);
});

test('an id or its start finds its session, ahead of those that mention it', async () => {
  const machine = new Machine();
  const id = 'c0ffee12-1111-4111-8111-111111111111';
  save(machine, writer(id).prompt('Mine'));
  save(machine, writer('mention', { startedAt: T0 + DAY }).prompt(`Resume ${id}`));
  machine.record(WORK, 'abcdef12');
  const { hits, ids } = searching(machine);
  for (const query of [id, 'C0FFEE']) expect(await ids(query)).toEqual([id, 'mention']);
  for (const query of ['abcdef', 'local_abc'])
    expect(await hits(query)).toMatchObject([{ session: 'local_abcdef12', name: 'id' }]);
});

test('filters for file, branch and pull request', async () => {
  const machine = new Machine();
  const start = (id, days) => writer(id, { startedAt: T0 + days * DAY }).prompt(`Go ${id}`);
  const link = { type: 'pr-link', prNumber: 482, prUrl: 'https://git.example/a/b/pull/482', prRepository: 'a/b' };
  save(machine, start('edited', 0).edit('src/charge.ts', 1, ['-a', '+b']).note(link).note(link));
  save(
    machine,
    start('refused', 1).tool('Write', { file_path: 'C:\\Shop\\src\\Charge.ts' }, { output: 'No', failed: true }),
  );
  save(
    machine,
    start('read', 2)
      .read('lib/charge.ts', 'a')
      .note({ ...link, prNumber: 7, prUrl: 'javascript:1' }),
  );
  save(machine, start('windows', 1).tool('Read', { file_path: 'C:\\Shop\\src\\Charge.ts' }, { output: 'a' }));
  const onBranch = (gitBranch) => ({ type: 'user', gitBranch, message: { content: 'About charge.ts' } });
  save(machine, start('other', 3).read('recharge.ts', 'a').note(onBranch('fix/retry')).note(onBranch('main')));
  const rows = async (...args) => (await runJson(machine, ['search', ...args])).json.hits;
  expect((await rows('--file', 'charge.ts')).map(({ id, file }) => `${id} ${file}`)).toEqual([
    'edited changed',
    'read read',
    'windows read',
  ]);
  expect(await rows('--pr', '482')).toMatchObject([{ id: 'edited', pullRequests: [{ number: 482, url: link.prUrl }] }]);
  expect(await rows('--branch', 'fix/retry')).toMatchObject([{ id: 'other', branch: 'main' }]);
  const { call, ids } = searching(machine);
  expect(await ids('', { file: './src/charge.ts' })).toEqual(['edited', 'windows']);
  expect(await ids('go windows', { file: 'charge.ts' })).toEqual(['windows']);
  expect(await ids('', { file: 'charge.ts', since: T0 + 2 * DAY, messageDates: true })).toEqual(['read']);
  expect((await call('library.sessions')).find(({ id }) => id === 'read').pullRequests[0].url).toBeNull();
});

test('a hit in a long output has the same text wherever in it, and whatever escapes follow', async () => {
  const filler = fc.array(fc.constantFrom('plain ', '"', '\\', '\\"', '\n', '→', '😀 '), { minLength: 30 });
  const fillers = fc.sample(filler, { seed: 17, numRuns: 10 }).map((parts) => parts.join(''));
  const after = ' stands before these very words'.repeat(5);
  const t = writer().prompt('Begin');
  for (const [n, text] of fillers.entries())
    t.tool('Bash', { command: 'make' }, { output: `${text.repeat(n * 80)} needle${n}x${after} ${text.repeat(300)}` });
  const machine = new Machine();
  save(machine, t);
  const { call, hits } = searching(machine);
  for (const n of fillers.keys()) {
    const [{ snippet, at }] = await hits(`needle${n}x`);
    const [match] = (await call('conversation.find', { session: 'talk', text: `needle${n}x` })).matches;
    expect(snippet.text).toContain(`needle${n}x${after.slice(0, 120)}`);
    expect([at.offset, at.index]).toEqual([match.offset, match.index]);
    // Where two slices overlap, either has the match.
    expect(Math.abs(at.spot.start - match.spot.start)).toBeLessThan(SLICE_LENGTH);
  }
});

test('a hit far into a reply is shown as the window draws it, in prose and in code', async () => {
  const paragraphs = 'Some **bold** words go on for a while here.\n\n'.repeat(30);
  const t = writer()
    .prompt('Begin')
    .reply(`${paragraphs}The **walrus** is in \`prose\`.\n\n${paragraphs}`)
    .reply(`Look:\n\n\`\`\`\n${paragraphs}The **narwhal** is in code.\n\`\`\``);
  const machine = new Machine();
  save(machine, t);
  const snippetOf = async (query) => (await searching(machine).hits(query))[0].snippet.text;
  expect(await snippetOf('walrus')).toMatch(/^….* here\. The walrus is in prose\. Some bold words.*…$/);
  expect(await snippetOf('narwhal')).toMatch(/^….*The \*\*narwhal\*\* is in code\.$/);
});
