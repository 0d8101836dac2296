import fc from 'fast-check';
import { T0 } from './machine.mjs';

// Conversations as Claude Code writes them, and the ways in which they break. Every message carries a word of its own,
// such as `WORD_12_4`: the twelfth line, in the fourth step. The lines of one step may be sent in any order.

export const wordsIn = (text) => text.match(/WORD_\d+_\d+/g) ?? [];
export const stepsOf = (words) => words.map((word) => Number(word.split('_')[2]));

const TURNS = ['plain', 'plain', 'tool', 'parallel', 'queued', 'rewind', 'compact', 'compact_keeping'];

const notice = (subtype) => ({ type: 'system', subtype, level: 'info' });
const uuidOf = (number) => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
const wordOf = (line) => wordsIn(JSON.stringify(line))[0];
const partOf = (line) => line.message?.content?.[0] ?? {};
const toolIdOf = (line) => partOf(line).id ?? partOf(line).tool_use_id;
const isPrompt = (line) => typeof line.message?.content === 'string' && !line.isCompactSummary;

class Conversation {
  lines = [];
  /** The lines that a resume should load, in order. It is kept by the writer, with none of the product's code. */
  live = [];
  /** What is written in place of a line, or before it. */
  texts = new Map();
  lost = new Set();
  count = 0;
  step = 0;
  clock = T0;

  constructor(common) {
    this.common = common;
  }

  line(fields, parentUuid, seconds = 1) {
    this.clock += seconds * 1000;
    const timestamp = new Date(this.clock).toISOString();
    return { parentUuid, isSidechain: false, ...fields, uuid: uuidOf(++this.count), timestamp, ...this.common };
  }

  add(fields, seconds = 1, parent = this.live.at(-1)) {
    const line = this.line(fields, parent?.uuid ?? null, seconds);
    this.lines.push(line);
    this.live.push(line);
    return line;
  }

  word() {
    return `WORD_${this.count}_${this.step}`;
  }

  user(content, more = {}) {
    return { type: 'user', message: { role: 'user', content }, ...more };
  }

  assistant(part) {
    const message = { id: `msg_${this.step}`, role: 'assistant', model: 'claude-opus-5', content: [part] };
    return { type: 'assistant', message };
  }

  callTools(count, seconds) {
    this.step++;
    this.add(this.assistant({ type: 'text', text: this.word() }), seconds);
    const calls = Array.from({ length: count }, () =>
      this.add(
        this.assistant({ type: 'tool_use', id: `toolu_${this.count}`, name: 'Bash', input: { command: this.word() } }),
      ),
    );
    for (const call of calls)
      this.add(this.user([{ type: 'tool_result', tool_use_id: toolIdOf(call), content: this.word() }]), seconds, call);
  }

  compact(isKeeping) {
    const kept = isKeeping ? [this.live.findLast(({ type }) => type === 'assistant')] : [];
    const preservedMessages = { anchorUuid: uuidOf(this.count + 2), uuids: kept.map(({ uuid }) => uuid) };
    const compactMetadata = { trigger: 'manual', ...(isKeeping && { preservedMessages }) };
    this.live = [];
    this.add({ ...notice('compact_boundary'), compactMetadata }, 30);
    const summary = this.add(this.user(`WORD_${this.count}_0`, { isCompactSummary: true }));
    this.live.splice(1, 1, summary, ...kept);
    return summary;
  }

  turn({ kind, seconds, endsInNotice, namesLeaf }) {
    const lastPrompt = this.live.findLastIndex(isPrompt);
    if (kind === 'rewind' && lastPrompt > 0) {
      this.live.length = lastPrompt;
      // Older versions name no leaves at all.
      if (this.lines.some(({ leafUuid }) => leafUuid)) this.nameLeaf(this.live.at(-1), { explicit: true });
    }
    const summary =
      kind.startsWith('compact') && lastPrompt >= 0 ? this.compact(kind === 'compact_keeping') : undefined;
    this.step++;
    this.add(this.user(this.word()), seconds, summary);
    if (kind === 'tool' || kind === 'queued') this.callTools(1, seconds);
    if (kind === 'parallel') this.callTools(2, seconds);
    if (kind === 'queued')
      this.add({
        type: 'attachment',
        attachment: { type: 'queued_command', prompt: this.word(), commandMode: 'prompt' },
      });
    this.step++;
    this.add(this.assistant({ type: 'text', text: this.word() }), seconds);
    if (endsInNotice) this.add(notice('turn_duration'));
    if (namesLeaf) this.nameLeaf(this.live.at(-1));
  }

  nameLeaf({ uuid }, more = {}) {
    this.lines.push({ type: 'last-prompt', leafUuid: uuid, ...more, sessionId: this.common.sessionId });
  }

  destroy(line, write) {
    this.texts.set(line, write);
    this.lost.add(line);
  }

  /** Makes `line` hang on a new line, which leaves the chain further up. */
  divert(line, fields, from) {
    if (!line || !from) return;
    const beside = { ...this.line(fields, from.uuid), timestamp: line.timestamp };
    this.lines.splice(this.lines.indexOf(line), 0, beside);
    line.parentUuid = beside.uuid;
  }

  /** The words of the live messages that are whole. A tool's call and its result are of no use without each other. */
  intactWords() {
    const lostTools = [...this.lost].map(toolIdOf).filter(Boolean);
    const [first] = this.live;
    // Only the boundary says which earlier messages its compaction kept, and that they follow its summary.
    const kept = this.lost.has(first) ? first.compactMetadata?.preservedMessages : undefined;
    const unknowable = kept ? [kept.anchorUuid, ...kept.uuids] : [];
    return this.live
      .filter((line) => !this.lost.has(line) && !lostTools.includes(toolIdOf(line)) && !unknowable.includes(line.uuid))
      .map(wordOf)
      .filter(Boolean);
  }

  toString() {
    return this.lines.map((line) => (this.texts.get(line) ?? String)(`${JSON.stringify(line)}\n`)).join('');
  }
}

/** The prompt of the turn that holds this line, and the prompt after it. */
function promptsAround({ live }, line) {
  const at = live.indexOf(line);
  return [live.slice(0, at + 1).findLast(isPrompt), live.slice(at + 1).find(isPrompt)];
}

/** Each is given a live line of the conversation. */
const DAMAGES = {
  removed: (talk, line) => talk.destroy(line, () => ''),
  zeroed: (talk, line) => talk.destroy(line, (text) => `${'\0'.repeat(text.length - 1)}\n`),
  zeroedWithNewline: (talk, line) => talk.destroy(line, (text) => '\0'.repeat(text.length)),
  torn: (talk, line) => talk.destroy(line, (text) => `${text.slice(0, 90)}\n`),
  tornAndGlued: (talk, line) => talk.destroy(line, (text) => text.slice(0, 90)),
  behindTornLine: (talk, line) => talk.lost.has(line) || talk.texts.set(line, (text) => `{"type":"tag","ta${text}`),
  withoutNewline: (talk, line) => talk.lost.has(line) || talk.texts.set(line, (text) => text.trim()),
  nullParent: (_, line) => Object.assign(line, { parentUuid: null }),
  danglingParent: (talk, line) => Object.assign(line, { parentUuid: uuidOf(++talk.count) }),
  circle(talk, line) {
    const child = talk.live.find(({ parentUuid }) => parentUuid === line.uuid);
    if (child && line.parentUuid && !talk.lost.has(child)) line.parentUuid = child.uuid;
  },
  leafOnDeadBranch: (talk) =>
    talk.nameLeaf(talk.lines.findLast((line) => line.message && !talk.live.includes(line)) ?? talk.live[0]),
  leafBesideChain(talk, line) {
    talk.lines.push(talk.line(notice('informational'), line.uuid));
    talk.nameLeaf(talk.lines.at(-1));
  },
  promptOnRetryNotice(talk, line) {
    const [prompt, next] = promptsAround(talk, line);
    talk.divert(next, notice('api_error'), prompt);
  },
  promptOnHookProgress(talk, line) {
    const [prompt, next] = promptsAround(talk, line);
    talk.divert(next, { type: 'progress', data: { type: 'hook_progress' } }, prompt);
  },
  writtenAgain: (talk, line) => talk.lost.has(line) || talk.lines.push(line),
  foreignToolIds(talk) {
    for (const part of talk.lines.map(partOf))
      for (const field of ['id', 'tool_use_id'])
        if (part[field]) part[field] = part[field].replace('toolu_', 'functions.Bash:');
  },
  blankPrompt(talk, line) {
    const [prompt] = promptsAround(talk, line);
    if (prompt) prompt.message.content = ' ';
  },
};

const turns = fc.array(
  fc.record({
    kind: fc.constantFrom(...TURNS),
    // The CLI bridges a gap by itself when the two sides are seconds apart.
    seconds: fc.constantFrom(2, 60, 60),
    endsInNotice: fc.boolean(),
    namesLeaf: fc.boolean(),
  }),
  { minLength: 2, maxLength: 6 },
);
const damages = fc.array(fc.record({ kind: fc.constantFrom(...Object.keys(DAMAGES)), at: fc.nat(999) }), {
  minLength: 1,
  maxLength: 3,
});
export const recipes = fc.noBias(fc.record({ turns, damages }));

export function brokenChain(recipe, common) {
  const talk = new Conversation(common);
  for (const turn of recipe.turns) talk.turn(turn);
  // Circles come last, since one through a line that is then lost looks exactly like a rewind.
  const inOrder = recipe.damages.toSorted((a, b) => Number(a.kind === 'circle') - Number(b.kind === 'circle'));
  for (const { kind, at } of inOrder) DAMAGES[kind](talk, talk.live[at % talk.live.length]);
  return { text: String(talk), intactWords: talk.intactWords() };
}
