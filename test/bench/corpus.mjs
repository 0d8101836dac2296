import fs from 'node:fs';
import path from 'node:path';
import { T0 } from '../support/machine.mjs';

// Seeded transcripts shaped like real ones: a little prose, and much tool text that is stored twice, as the CLI does.

const COMMON =
  'the to a of and in is it that for this with on function const return if import file test error value not be we'.split(
    ' ',
  );
const PLANTED = ['zebrafish-needle', '修改数据库迁移脚本'];
const SYLLABLES =
  'an ber co da el fi gor hu in jo ka li mon ne or pa qui re si tu ur ven wa xe yo zi st tr ing ed er tion ly th ch'.split(
    ' ',
  );
const VOCABULARY = 60_000;

let state = 1;

function random() {
  state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
  return state / 2 ** 32;
}

const below = (limit) => Math.floor(random() * limit);
const pick = (items) => items[below(items.length)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const hex = (length) => times(length / 4, () => (0x10000 + below(0x10000)).toString(16).slice(1)).join('');
const uuid = () => [8, 4, 4, 4, 12].map(hex).join('-');

const words = [...COMMON, ...times(VOCABULARY, () => times(2 + below(3), () => pick(SYLLABLES)).join(''))];

// The benchmark's ordinary words: each in about a fifth of the sessions, as in real ones.
words.splice(6000, 0, 'database', 'migration');

/** Zipf's law: a word's frequency falls with its rank. */
const word = () => words[Math.floor(words.length ** random()) - 1];
const camel = () => word() + word().replace(/^./, (letter) => letter.toUpperCase());
const sentence = () => `${times(6 + below(14), () => (random() < 0.04 ? `\`${camel()}\`` : word())).join(' ')}.`;
const prose = (sentences) => times(1 + below(sentences), sentence).join(' ');

const CODE_LINES = [
  () => `    const ${camel()} = await ${word()}.${camel()}(${word()});`,
  () => `        if (${word()}.${word()} === "${word()}") {`,
  () => `    // ${word()} ${word()} ${word()} ${word()}`,
  () => `export function ${camel()}(${word()}: ${camel()}) {`,
  () => `            return { ${word()}: ${below(500)} };`,
  () => '        }',
  () => '',
];
const code = (lines) => times(lines, () => pick(CODE_LINES)());

function toolUse(cwd) {
  const file_path = `${cwd}/src/${word()}/${camel()}.ts`;
  const kind = random();
  if (kind < 0.4) {
    const lines = code(20 + below(260));
    const output = lines.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join('\n');
    return ['Read', { file_path }, output, { type: 'text', file: { filePath: file_path, content: lines.join('\n') } }];
  }
  if (kind < 0.65) {
    const [before, after] = [code(6), code(9)];
    const structuredPatch = [
      { oldStart: 9, newStart: 9, lines: [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)] },
    ];
    const input = { file_path, old_string: before.join('\n'), new_string: after.join('\n') };
    return [
      'Edit',
      input,
      `The file ${file_path} has been updated.`,
      { structuredPatch, originalFile: code(420).join('\n') },
    ];
  }
  const stdout = times(
    below(40),
    () => `${random() < 0.1 ? hex(8) : 'ok'}    ${word()}/${camel()} ${word()} (${below(900)} ms)`,
  ).join('\n');
  return ['Bash', { command: `npm test -- ${word()}` }, stdout, { stdout, stderr: '' }];
}

function writeSession(dir, number, bytes) {
  const [sessionId, cwd] = [uuid(), `/home/dev/code/app-${number % 40}`];
  const file = path.join(dir, 'projects', cwd.replaceAll('/', '-'), `${sessionId}.jsonl`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const fd = fs.openSync(file, 'w');
  let [parentUuid, clock, written] = [null, T0 - number * 7_200_000, 0];
  const add = (type, message, more) => {
    clock += 1000;
    const envelope = {
      userType: 'external',
      cwd,
      sessionId,
      version: '2.1.0',
      gitBranch: 'main',
      timestamp: new Date(clock).toISOString(),
    };
    const line = {
      parentUuid,
      isSidechain: false,
      type,
      message: { role: type, ...message },
      uuid: uuid(),
      ...envelope,
      ...more,
    };
    parentUuid = line.uuid;
    written += fs.writeSync(fd, `${JSON.stringify(line)}\n`);
  };
  const say = (block) => {
    const usage = {
      input_tokens: below(50),
      output_tokens: below(900),
      cache_read_input_tokens: below(90_000),
      cache_creation_input_tokens: below(4000),
    };
    add('assistant', { id: `msg_${hex(24)}`, model: 'claude-opus-4-5', content: [block], usage });
  };
  for (let step = 0; written < bytes; step++) {
    if (step % 8 === 0) add('user', { content: step === 0 && number % 200 === 0 ? PLANTED.join(' ') : prose(4) });
    if (random() < 0.4) say({ type: 'thinking', thinking: prose(7), signature: hex(400) });
    const [name, input, content, toolUseResult] = toolUse(cwd);
    const id = `toolu_${hex(24)}`;
    say({ type: 'tool_use', id, name, input });
    add('user', { content: [{ type: 'tool_result', tool_use_id: id, content }] }, { toolUseResult });
    if (random() < 0.6)
      say({ type: 'text', text: `${prose(6)}${random() < 0.1 ? `\n\n\`\`\`ts\n${code(8).join('\n')}\n\`\`\`` : ''}` });
  }
  fs.closeSync(fd);
  fs.utimesSync(file, clock / 1000, clock / 1000);
  return file;
}

/** One session of each size, in bytes. Gives their files. */
export function writeCorpus(dir, sizes) {
  state = 1;
  return sizes.map((bytes, number) => writeSession(dir, number, bytes));
}

/** 2,000 sessions and 1 GB: one of 100 MB, and the others from 30 KB to 1.8 MB. */
export const STANDARD_SIZES = times(2000, (number) =>
  number === 3 ? 100e6 : 30e3 * 62 ** (((number * 37) % 100) / 99),
);
