import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { undo } from '../support/backend';
import { Machine, PERSONAL, WORK, write } from '../support/machine.mjs';
import { diagnose, fix, sidebar, talk } from '../support/recovery';
import { text } from './helpers';

describe('a moved project', () => {
  function moved() {
    const machine = new Machine();
    const from = machine.project('old');
    write(
      path.join(from, '.git', 'config'),
      '[remote "origin"]\n\turl = https://me:secret@host.example/acme/shop.git\n',
    );
    const { file, t } = talk(machine, 'cli-a', { cwd: from });
    const output = write(path.join(file.replace('.jsonl', ''), 'tool-results', 'o.txt'), 'Output');
    write(
      file,
      t.tool('Bash', {}, { output: `saved to: ${output}`, details: { persistedOutputPath: output } }).toString(),
    );
    talk(machine, 'typed', { cwd: from, entrypoint: 'cli' });
    write(path.join(path.dirname(file), 'memory', 'MEMORY.md'), 'Old notes');
    for (const profile of [WORK, PERSONAL]) machine.record(profile, 'a', { cwd: from });
    return { machine, from, oldDir: path.dirname(file) };
  }

  test('is suggested by its remote before its name, and no credential is kept', async () => {
    const { machine, from } = moved();
    await diagnose(machine);
    const [renamed, namesake] = [path.join(machine.project('clients'), 'renamed'), machine.project('other/old')];
    fs.renameSync(from, renamed);
    const findings = await diagnose(machine);
    expect(findings.map(({ choice }) => choice.candidates.map(({ id }) => id))).toEqual(
      Array(2).fill([renamed, namesake]),
    );
    expect(text(path.join(machine.dataDir, 'seen.json'))).not.toMatch(/secret|acme|code/);
  });

  test('is re-pointed whole: every record, terminal sessions, outputs and memory', async () => {
    const { machine, from, oldDir } = moved();
    const to = path.join(machine.home, 'code', 'new');
    fs.renameSync(from, to);
    const newDir = path.dirname(talk(machine, 'since', { cwd: to, entrypoint: 'cli' }).file);
    write(path.join(newDir, 'memory', 'MEMORY.md'), 'New notes');
    const before = machine.snapshot();
    await fix(machine, { folders: [{ from, to }] });
    expect([fs.existsSync(oldDir), sidebar(machine)[0].cwd, sidebar(machine, PERSONAL)[0].cwd]).toEqual([
      false,
      to,
      to,
    ]);
    const files = [
      'cli-a.jsonl',
      'typed.jsonl',
      'cli-a/tool-results/o.txt',
      'memory/MEMORY.md',
      'memory/MEMORY.before-move.md',
    ];
    const [transcript, typed, ...rest] = files.map((name) => text(path.join(newDir, name)));
    expect(rest).toEqual(['Output', 'New notes', 'Old notes']);
    expect([from, oldDir].filter((old) => (transcript + typed).includes(JSON.stringify(old).slice(1, -1)))).toEqual([]);
    await undo(machine);
    expect(machine.snapshot()).toEqual(before);
  });
});
