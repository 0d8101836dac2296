import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { open } from '../support/backend';
import { exported, HOSTILE, save, writer } from '../support/conversation';
import { Machine } from '../support/machine.mjs';

function exporter(...writers) {
  const machine = new Machine();
  for (const t of writers) save(machine, t);
  const { call } = open(machine);
  return (request) => exported(call, { sessions: ['talk'], ...request });
}

const full = () =>
  writer()
    .prompt('Question')
    .think('Pondering')
    .bash('ls', 'listing')
    .edit('a.ts', 3, ['-old', '+new'])
    .agent('Helper', 'Look', (agent) => agent.reply('Digging'), 'Found')
    .reply('An **answer** in snake_case');

test.each(['md', 'html', 'json'])('%s has everything, or leaves out tools and thinking', async (format) => {
  const write = exporter(full());
  const has = async (options) => {
    const text = await write({ format, ...options });
    return ['Question', 'snake_case', 'Pondering', 'listing', '+new', 'Digging'].filter((word) => text.includes(word));
  };
  expect(await has({})).toHaveLength(6);
  expect(await has({ tools: false })).toEqual(['Question', 'snake_case', 'Pondering']);
  expect(await has({ tools: false, thinking: false })).toEqual(['Question', 'snake_case']);
});

test('JSON pairs each call with its result, is a list for several, and equals the YAML', async () => {
  const write = exporter(full(), writer('other').prompt('no\n\n  yes\n'));
  const one = JSON.parse(await write({ format: 'json' }));
  expect(one).toMatchObject({ id: 'talk', title: 'Question', subagents: [{ title: 'Helper' }] });
  expect(one.messages.map(({ kind, tool }) => tool?.output ?? kind)).toEqual([
    'prompt',
    'thinking',
    'listing',
    'Updated /code/shop/a.ts.',
    'Found',
    'reply',
  ]);
  expect(parse(await write({ format: 'yaml' }))).toEqual(one);
  const sessions = ['talk', 'other'];
  const many = JSON.parse(await write({ format: 'json', sessions }));
  expect(many.map(({ id }) => id)).toEqual(sessions);
  expect(parse(await write({ format: 'yaml', sessions }))).toEqual(many);
});

test('in Markdown, HTML and script links stay text wherever they were, and an open fence swallows nothing', async () => {
  const t = writer()
    .prompt(HOSTILE)
    .reply('```js\nleft open')
    .reply(`\`\`\`\n${HOSTILE}`)
    .reply(HOSTILE)
    .think(HOSTILE)
    .bash(HOSTILE, `\`\`\`\n${HOSTILE}`)
    .reply('`<b>` stays');
  const text = await exporter(t.note({ type: 'custom-title', customTitle: HOSTILE }))({ format: 'md' });
  const active = (node) =>
    ['html', 'image', 'link', 'definition'].includes(node.type)
      ? [node.url ?? node.value]
      : (node.children ?? []).flatMap(active);
  expect(active(unified().use(remarkParse).parse(text))).toEqual([
    'https://docs.example/page',
    'https://docs.example/page',
  ]);
  expect(text).toContain('`<b>` stays');
});
