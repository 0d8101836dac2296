import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectFolderName } from '../../electron/core/formats/transcripts/files';
import { entryOf, repairOf } from '../../electron/core/formats/transcripts/resume/repair';
import { open } from '../support/backend';
import { brokenChain, recipes, stepsOf, wordsIn } from '../support/broken-chains';
import { withClaude } from '../support/claude.mjs';
import { runs } from '../support/fuzz';
import { Machine, write } from '../support/machine.mjs';
import { predictedWords, predictionFor, sourceOf } from '../support/prediction';
import { diagnose, fix } from '../support/recovery';

const CHAINS_PER_TEST = 4;
const samples = process.env.TRANSCRIPT_SAMPLES;

const blocksIn = (messages) =>
  messages.flatMap(({ content }) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content));

/** The two rules of the API that the generated damage breaks. */
const isRefused = (messages) =>
  blocksIn(messages).some(
    ({ type, text, id }) => (type === 'text' && !text.trim()) || (type === 'tool_use' && !/^[\w-]+$/.test(id)),
  );

/** Equal for two lists of the same words, whose steps come in the same order. */
const inOrder = (words) => ({ words: words.toSorted(), steps: stepsOf(words) });

async function machineWithClaude() {
  const machine = new Machine();
  const { api, turn } = await withClaude(machine);
  const cwd = machine.project();
  return {
    machine,
    cwd,
    save: (id, content) =>
      write(path.join(machine.claudeDir, 'projects', projectFolderName(cwd), `${id}.jsonl`), content),
    /** The messages that the real CLI sends when it resumes. It sends none when it finds no conversation. */
    async sentFor(id) {
      const prompt = `Recall ${randomUUID()}`;
      await turn(prompt, { resume: id, flags: ['--fork-session', '--no-session-persistence'] }).catch((error) =>
        expect(error.message).toContain('No conversation found'),
      );
      return api.requests.find(({ messages }) => JSON.stringify(messages).includes(prompt))?.messages ?? [];
    },
  };
}

const allRecipes = fc.sample(recipes, runs(24));
const batches = Array.from({ length: allRecipes.length / CHAINS_PER_TEST }, (_, batch) => batch);

test.each(batches)(
  'the real CLI sends what we predict, and after Fix every intact message in order (%i)',
  async (batch) => {
    const { machine, cwd, save, sentFor } = await machineWithClaude();
    const chains = allRecipes.slice(batch * CHAINS_PER_TEST, (batch + 1) * CHAINS_PER_TEST).map((recipe) => {
      const id = randomUUID();
      const chain = brokenChain(recipe, { sessionId: id, cwd });
      return { ...chain, id, name: JSON.stringify(recipe), file: save(id, chain.text), sent: [] };
    });
    async function expectAsPredicted(chain, text) {
      chain.sent = await sentFor(chain.id);
      expect
        .soft(inOrder(wordsIn(JSON.stringify(chain.sent))), chain.name)
        .toEqual(inOrder(await predictedWords(text)));
      expect
        .soft(isRefused(chain.sent), chain.name)
        .toBe((await predictionFor(text)).verdict.fault?.effect === 'fails');
    }
    await Promise.all(chains.map((chain) => expectAsPredicted(chain, chain.text)));

    await fix(machine, { only: ['damaged_transcript'] });
    expect((await diagnose(machine)).filter(({ fault }) => fault)).toEqual([]);
    async function expectRecalled(chain) {
      const { name, text, intactWords } = chain;
      const fixed = fs.readFileSync(chain.file, 'utf8');
      expect.soft(fixed.slice(0, text.length), name).toBe(text);
      if (fixed !== text) await expectAsPredicted(chain, fixed);
      const recalled = wordsIn(JSON.stringify(chain.sent)).filter((word) => intactWords.includes(word));
      expect.soft([inOrder(recalled), isRefused(chain.sent)], name).toEqual([inOrder(intactWords), false]);
    }
    await Promise.all(chains.map(expectRecalled));
  },
);

test('a mid-turn message with no reply after it is sent behind the next prompt, with or without damage', async () => {
  const { cwd, save, sentFor } = await machineWithClaude();
  const turns = ['queued', 'plain'].map((kind) => ({ kind, seconds: 60 }));
  const [queued, reply] = ['00000000-0000-4000-8000-000000000005', '00000000-0000-4000-8000-000000000006'];
  const damaged = brokenChain({ turns, damages: [{ kind: 'removed', at: 5 }] }, { sessionId: 'session', cwd }).text;
  const [sound, fixed] = [damaged.replace(reply, queued), damaged + (await repairOf(sourceOf(damaged))).lines];
  expect((await predictionFor(sound)).verdict.fault).toBeNull();
  for (const text of [sound, fixed]) {
    const id = randomUUID();
    save(id, text);
    expect(stepsOf(wordsIn(JSON.stringify(await sentFor(id))))).toEqual([1, 2, 2, 2, 4, 2, 5]);
  }
});

test.each([[[]], [[{ kind: 'behindTornLine', at: 3 }]]])(
  'a turn that goes on from a lost message that a compaction kept still follows the summary (%j)',
  async (more) => {
    const { cwd, save, sentFor } = await machineWithClaude();
    const turns = ['plain', 'compact_keeping', 'rewind'].map((kind) => ({ kind, seconds: 60, endsInNotice: true }));
    const id = randomUUID();
    const { text } = brokenChain({ turns, damages: [{ kind: 'removed', at: 2 }, ...more] }, { sessionId: id, cwd });
    save(id, text + (await repairOf(sourceOf(text))).lines);
    expect(stepsOf(wordsIn(JSON.stringify(await sentFor(id))))).toEqual([0, 5, 6]);
  },
);

test('the branch that a fix gives up can become a session of its own, and each resumes as itself', async () => {
  const { machine, cwd, save, sentFor } = await machineWithClaude();
  const id = randomUUID();
  const turns = ['plain', 'plain', 'rewind'].map((kind) => ({ kind, seconds: 60 }));
  const file = save(
    id,
    brokenChain({ turns, damages: [{ kind: 'leafOnDeadBranch', at: 0 }] }, { sessionId: id, cwd }).text,
  );
  const [finding] = await diagnose(machine);
  expect(finding).toMatchObject({ mode: 'request', fault: { forgotten: 2, givenUp: 2, doubt: 'other_branch' } });
  expect((await fix(machine)).receipt).toBeNull();

  await fix(machine, { findings: [finding.key], keepOtherBranch: [finding.key] });
  const other = fs.readdirSync(path.dirname(file)).find((name) => name.endsWith('.jsonl') && !name.includes(id));
  const otherId = path.basename(other, '.jsonl');
  const stepsSent = async (session) => stepsOf(wordsIn(JSON.stringify(await sentFor(session))));
  expect([await stepsSent(id), await stepsSent(otherId)]).toEqual([
    [1, 2, 5, 6],
    [1, 2, 3, 4],
  ]);
  expect(await diagnose(machine)).toEqual([]);
  const sessions = await open(machine).call('library.sessions');
  expect(sessions.find((session) => session.id === otherId).title).toContain('(other branch)');
  // The reader follows the branch that each session goes on from.
  const { prompts } = await open(machine).call('conversation.outline', { session: otherId });
  expect(stepsOf(prompts.map(({ text }) => text))).toEqual([1, 3]);
});

test.skipIf(!samples)('the real CLI confirms every fault that is found in the samples', async () => {
  const { save, sentFor } = await machineWithClaude();
  const names = fs.readdirSync(samples, { recursive: true }).filter((name) => /[\\/][\da-f-]{36}\.jsonl$/.test(name));
  expect(names.length).toBeGreaterThan(40);
  for (const name of names) {
    const bytes = fs.readFileSync(path.join(samples, name));
    const { verdict, forgotten } = await predictionFor(bytes);
    expect([verdict.losses, verdict.fault?.effect ?? 'forgets'], name).toEqual([[], 'forgets']);
    if (!verdict.fault) continue;
    const id = randomUUID();
    const file = save(id, bytes);
    const texts = forgotten
      .flatMap((link) => blocksIn([entryOf(sourceOf(bytes), link).message]))
      .flatMap(({ text }) => text ?? []);
    const sentAmong = async () => {
      const sent = blocksIn(await sentFor(id)).map(({ text }) => text ?? '');
      return texts.filter((text) => sent.some((one) => one.includes(text)));
    };
    expect(await sentAmong(), name).toEqual([]);
    fs.appendFileSync(file, (await repairOf(sourceOf(bytes))).lines);
    expect(await sentAmong(), name).toEqual(texts);
  }
});
