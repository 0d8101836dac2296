import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withClaude } from '../support/claude.mjs';
import { runJson } from '../support/cli.mjs';
import { Machine, T0, WORK, write } from '../support/machine.mjs';
import { diagnose, sidebar } from '../support/recovery';
import { kindsOf, text } from './helpers';

test('turns that it forgets after a dangling parent are recalled after our repair', async () => {
  const machine = new Machine();
  const { turn, recall, transcriptOf } = await withClaude(machine);
  const { session_id: id } = await turn('CODEWORD_early');
  await turn('CODEWORD_late', { resume: id });
  // The first reply is lost and the first turn is old: the CLI bridges a gap of a few seconds by itself.
  const lines = text(transcriptOf(id))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const lost = lines.findIndex(({ type }) => type === 'assistant');
  const damaged = lines.flatMap((line, at) => {
    const kept = JSON.stringify({
      ...line,
      ...(at < lost && line.timestamp && { timestamp: new Date(T0).toISOString() }),
    });
    return at === lost
      ? '\0'.repeat(200)
      : line.type === 'assistant'
        ? kept.replaceAll('CODEWORD_early', 'that')
        : kept;
  });
  write(transcriptOf(id), `${damaged.join('\n')}\n`);
  expect(await recall(id)).toBe('I recall: CODEWORD_late.');
  expect((await runJson(machine, ['doctor', '--fix'])).json).toMatchObject({
    fixed: [{ kind: 'damaged_transcript' }],
    remaining: [],
  });
  expect(await recall(id)).toBe('I recall: CODEWORD_early, CODEWORD_late.');
});

test('a re-pointed session is the one that its new folder continues', async () => {
  const machine = new Machine();
  const { turn } = await withClaude(machine);
  const [from, to] = [machine.project('old'), path.join(machine.home, 'code', 'new place')];
  const { session_id: id } = await turn('CODEWORD_moved', { cwd: from });
  machine.record(WORK, 'a', { cliSessionId: id, cwd: from });
  fs.renameSync(from, to);
  await runJson(machine, ['doctor', '--fix', '--folder', `${from}=${to}`]);
  expect(await turn('Again', { cwd: to, flags: ['--continue'] })).toMatchObject({
    session_id: id,
    result: 'I recall: CODEWORD_moved.',
  });
  expect([(await runJson(machine, ['ask', 'local_a', 'More'])).json.result, sidebar(machine).length]).toEqual([
    'I recall: CODEWORD_moved.',
    1,
  ]);
});

test('its fork of a Desktop session is no lost session', async () => {
  const machine = new Machine();
  const { turn } = await withClaude(machine);
  const { session_id: id } = await turn('Hello', { env: { CLAUDE_CODE_ENTRYPOINT: 'claude-desktop' } });
  machine.profile(WORK);
  expect(kindsOf(await diagnose(machine))).toEqual([`missing_record ${id}`]);
  machine.record(WORK, 'a', { cliSessionId: id });
  await turn('Forked', { resume: id, flags: ['--fork-session'] });
  expect(await diagnose(machine)).toEqual([]);
});
