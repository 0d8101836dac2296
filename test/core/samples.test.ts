import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { open } from '../support/backend';
import { inProject, startNode } from '../support/cli.mjs';
import { exported, readBackwards, readForwards } from '../support/conversation';
import { Machine } from '../support/machine.mjs';

// Real transcripts, from the folder that TRANSCRIPT_SAMPLES names: `cli-2.1/` and `public/`, each a Claude Code folder.
const samples = process.env.TRANSCRIPT_SAMPLES;

function withSamples(name) {
  const machine = new Machine();
  fs.cpSync(path.join(samples, name, 'projects'), path.join(machine.claudeDir, 'projects'), { recursive: true });
  return { machine, call: open(machine).call };
}

/** What a person would call a message: not a reminder, a caveat, or thinking that was left empty. */
function isReadable({ message: { content } }) {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  return parts.some(({ type, text }) =>
    type === 'text'
      ? /\S/.test(text.replace(/<\/?[a-z-]+>/g, '')) && !/^<(system-reminder|ide_)/.test(text)
      : !type.endsWith('thinking'),
  );
}

describe.skipIf(!samples)('real transcripts (needs TRANSCRIPT_SAMPLES)', () => {
  test.each(['cli-2.1', 'public'])(
    '%s: every message that the Agent SDK sees is shown, and none as rewound',
    async (name) => {
      const { machine, call } = withSamples(name);
      const { json: oracle } = await startNode(machine, [inProject('test/oracle/messages.mjs')]).finished;
      const sessions = await call('library.sessions');
      let checked = 0;
      for (const [id, messages] of Object.entries(oracle).filter(([, all]) => all.length > 0)) {
        const session = sessions.find((one) => one.id === id);
        expect(session.title ?? '').not.toMatch(/^(<|\/clear|Caveat)/);
        const ours = JSON.parse(await exported(call, { sessions: [id], format: 'json' }));
        const kept = ours.messages.filter(({ rewound }) => !rewound);
        const seen = new Set(kept.flatMap(({ uuid, text, tool }) => [uuid, text, tool?.output !== null && tool?.id]));
        const isSeen = ({ uuid, message: { content } }) =>
          seen.has(uuid) || seen.has(content[0]?.tool_use_id ?? content[0]?.text ?? content);
        expect(messages.filter(isReadable).filter((message) => !isSeen(message))).toEqual([]);
        expect(await readForwards(call, { session: id })).toEqual(await readBackwards(call, { session: id }));
        expect(await call('conversation.outline', { session: id })).toMatchObject({ damage: [] });
        for (const agent of ours.subagents) expect(agent.messages.length).toBeGreaterThan(0);
        checked += messages.length;
      }
      expect(checked).toBeGreaterThan(100);
    },
  );

  test('the CLI’s rewind, spilled output and subagents are recognised, and no healthy chain is called broken', async () => {
    const { call } = withSamples('cli-2.1');
    const ids = JSON.parse(fs.readFileSync(path.join(samples, 'cli-2.1', 'index.json'), 'utf8'));
    const outlines = {};
    for (const [name, session] of Object.entries(ids)) outlines[name] = await call('conversation.outline', { session });
    const having = (key) => Object.keys(outlines).filter((name) => outlines[name][key].length > 0);
    expect([having('rewound'), having('agents'), having('breaks')]).toEqual([
      ['interactive-edits-rewind'],
      ['subagents'],
      [],
    ]);
    const session = ids['large-output'];
    const at = (await readForwards(call, { session })).find(({ kind }) => kind === 'tool_result');
    expect((await call('conversation.spilled', { session, at })).total).toBeGreaterThan(30_000);
  });

  test('the public samples total 181,363 output tokens', async () => {
    expect((await withSamples('public').call('usage.get', { complete: true })).totals.output).toBe(181_363);
  });
});
