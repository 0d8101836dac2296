import fs from 'node:fs';
import path from 'node:path';
import { Decrypter } from 'age-encryption';
import { expect, test } from 'vitest';
import { fromBufferPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import { projectFolderName } from '../../electron/core/formats/transcripts/files';
import { repointed } from '../../electron/core/formats/transcripts/repoint';
import { movedPath, parentOf } from '../../shared/paths';
import { problemOf } from '../support/backend';
import {
  api,
  claudesFiles,
  FILES_OF_SESSION_A,
  filesBelow,
  fullMachine,
  jsonLines,
  reasons,
  sha256,
  text,
  turnsIn,
  vaultOf,
} from '../support/backups';
import { Machine, PERSONAL, readJson, T0, WORK, write } from '../support/machine.mjs';

let archives = 0;
async function exportFrom(machine, request = {}) {
  return (await api(machine).call('backup.export', { file: path.join(machine.home, `${archives++}.zip`), ...request }))
    .file;
}

async function unzip(bytes) {
  const zip = await fromBufferPromise(Buffer.from(bytes));
  const files = {};
  for await (const entry of zip.eachEntry())
    files[entry.fileName] = Buffer.concat(await (await zip.openReadStreamPromise(entry)).toArray());
  return files;
}

async function zipOf(files, options = {}) {
  const zip = new ZipFile();
  for (const [name, bytes] of Object.entries(files))
    zip.addBuffer(Buffer.from(bytes), name, options[name] ?? options['*']);
  zip.end({ forceZip64Format: options['*']?.forceZip64Format });
  return Buffer.concat(await zip.outputStream.toArray());
}

/** As a careful forger would: with a checksum that fits. */
function withManifest(files, change) {
  const { checksum: _checksum, ...manifest } = JSON.parse(files['manifest.json']);
  change(manifest);
  return { ...files, 'manifest.json': JSON.stringify({ ...manifest, checksum: sha256(JSON.stringify(manifest)) }) };
}

const withFile = (files, area, name) =>
  withManifest({ ...files, extra: 'x' }, (manifest) =>
    manifest.files.push({
      name: 'extra',
      area,
      path: name,
      place: '/old',
      origin: 'o',
      size: 1,
      mtime: T0,
      sha256: sha256('x'),
    }),
  );

const transcriptIn = (machine, cwd, id) =>
  path.join(machine.claudeDir, 'projects', projectFolderName(cwd), `${id}.jsonl`);

test('a full export moves to a new computer: same profiles, new paths, nicknames and stars', async () => {
  const old = fullMachine();
  const fresh = new Machine().readyForRestore();
  fresh.settings({ nicknames: { [WORK]: 'Mine' } });
  const { call, preview, restore } = api(fresh);
  const file = await exportFrom(old);
  fs.rmSync(path.join(old.home, 'code'), { recursive: true });
  expect((await call('backup.import', { file, dryRun: true })).sessions).toContainEqual({
    ...{ id: 'local_a', title: 'Session a', project: path.join(old.home, 'code/shop'), profiles: [PERSONAL] },
  });
  expect((await call('backup.history')).backups).toEqual([]);
  await call('backup.import', { file });
  expect(claudesFiles(fresh)).toEqual({ desktop: {}, cli: {} });
  expect(readJson(path.join(fresh.dataDir, 'settings.json'))).toMatchObject({
    nicknames: { [PERSONAL]: 'Personal', [WORK]: 'Mine' },
    stars: ['local_a'],
  });

  const folders = [{ from: path.join(old.home, 'code'), to: path.join(fresh.home, 'code') }];
  expect((await preview()).folders).toEqual([{ ...folders[0], isChosen: false, projects: 1, found: 0 }]);
  expect(reasons(await preview({ folders }))).toEqual({
    local_a: 'folder_missing',
    local_b: 'folder_missing',
    terminal: 'folder_missing',
  });

  const cwd = fresh.project();
  await restore({ folders });
  expect(readJson(fresh.file(PERSONAL, 'a'))).toEqual({ ...readJson(old.file(PERSONAL, 'a')), cwd, originCwd: cwd });
  expect(readJson(fresh.index(WORK)).archived).toEqual(['local_b']);
  expect(text(transcriptIn(fresh, cwd, 'terminal'))).toBe(turnsIn(cwd, 't1'));
  const project = path.dirname(transcriptIn(fresh, cwd, 'x'));
  expect(fs.readdirSync(path.dirname(project))).toEqual([path.basename(project)]);
  expect(text(path.join(project, 'memory/MEMORY.md'))).toContain('Likes blue');
  expect(
    text(path.join(fresh.claudeDir, 'history.jsonl'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).project),
  ).toEqual([cwd, cwd]);
  expect(fs.existsSync(path.join(fresh.dir(PERSONAL), 'scheduled-tasks.json'))).toBe(false);
  expect((await restore({ folders })).receipt).toBeNull();
  expect((await restore()).receipt).toBeNull();
});

test('going there and back is not a divergence', async () => {
  const [home, away] = [new Machine(), new Machine()];
  const [here, there] = [home.project(), away.project()];
  const spill = (machine, cwd) => {
    const output = transcriptIn(machine, cwd, 'cli-a').replace(/\.jsonl$/, `${path.sep}tool-results${path.sep}a.txt`);
    return jsonLines({
      type: 'user',
      uuid: 'out',
      message: { content: `saved to: ${output}` },
      toolUseResult: { persistedOutputPath: output },
    });
  };
  write(transcriptIn(home, here, 'cli-a'), turnsIn(here, '1') + spill(home, here));
  home.record(PERSONAL, 'a');
  await api(away).call('backup.import', { file: await exportFrom(home) });
  await api(away).restore({ folders: [{ from: here, to: there }] });
  expect(text(transcriptIn(away, there, 'cli-a'))).toBe(turnsIn(there, '1') + spill(away, there));

  fs.appendFileSync(transcriptIn(away, there, 'cli-a'), turnsIn(there, '2'));
  away.record(PERSONAL, 'a', { lastActivityAt: T0 + 1000 });
  await api(home).call('backup.import', { file: await exportFrom(away) });
  await api(home).restore();
  expect(filesBelow(home.claudeDir)).toEqual([transcriptIn(home, here, 'cli-a')]);
  expect(text(transcriptIn(home, here, 'cli-a'))).toBe(turnsIn(here, '1') + spill(home, here) + turnsIn(here, '2'));
  expect(readJson(home.file(PERSONAL, 'a'))).toMatchObject({ cwd: here, lastActivityAt: T0 + 1000 });
});

test('Windows paths are mapped by parent folder, and a lost worktree continues in its repository', async () => {
  const [old, fresh] = [new Machine(), new Machine().readyForRestore()];
  const repository = 'C:\\Users\\old\\code\\café';
  const worktree = `${repository}\\.claude\\worktrees\\fix`;
  old.record(PERSONAL, 'a', { cwd: worktree, originCwd: repository, worktreePath: worktree });
  write(transcriptIn(old, worktree, 'cli-a'), turnsIn(worktree, '1'));
  write(path.join(path.dirname(transcriptIn(old, repository, 'x')), 'memory/MEMORY.md'), 'Kept');
  const cwd = fresh.project('café');
  await api(fresh).call('backup.import', { file: await exportFrom(old) });
  const { folders } = await api(fresh).preview();
  expect(folders).toMatchObject([{ from: 'C:\\Users\\old\\code', to: path.dirname(cwd), found: 1 }]);
  await api(fresh).restore({ folders });
  expect(readJson(fresh.file(PERSONAL, 'a'))).toEqual(old.fields('a', { cwd }));
  expect(text(transcriptIn(fresh, cwd, 'cli-a'))).toBe(turnsIn(cwd, '1'));
  expect(text(path.join(path.dirname(transcriptIn(fresh, cwd, 'x')), 'memory/MEMORY.md'))).toBe('Kept');
});

test('a mapping takes the closest whole folder, and the new system’s separator', () => {
  const moves = [
    { from: '/Users/old/code', to: 'C:\\Users\\new\\code\\' },
    { from: '/Users/old/code/own/', to: 'D:\\own' },
    { from: 'c:\\work', to: '/' },
  ];
  const paths = ['/Users/old/code/a/b', '/Users/old/code/own/x', '/Users/old/code2', 'C:\\Work\\Shop'];
  expect(paths.map((one) => movedPath(one, moves))).toEqual([
    'C:\\Users\\new\\code\\a\\b',
    'D:\\own\\x',
    null,
    '/Shop',
  ]);
  expect(['/a/b/', '/a', 'C:\\a', 'C:\\a\\b'].map(parentOf)).toEqual(['/a', '/', 'C:\\', 'C:\\a']);
});

test('repointing changes paths alone, wherever the chunks are cut', async () => {
  const lines = (cwd, output) =>
    Buffer.concat([
      Buffer.from(
        jsonLines(
          { cwd, message: 'I said "cwd":"/old/é" and /old/é $& 迁移' },
          { persistedOutputPath: `${output}a.txt` },
        ),
      ),
      Buffer.from([0, 0xff, 13, 10, 123]),
    ]);
  const before = lines('/old/é/sub', 'C:\\x (1)\\id\\tool-results\\');
  const repointing = {
    folders: [{ from: '/old/é', to: '/new/$1"ü' }],
    outputs: { from: '/gone', to: '/$&' },
    id: { from: 'id', to: 'id' },
  };
  for (let cut = 0; cut < before.length; cut += 7) {
    const pieces = [];
    for await (const piece of repointed([before.subarray(0, cut), before.subarray(cut)], repointing))
      pieces.push(piece);
    expect(Buffer.concat(pieces)).toEqual(lines('/new/$1"ü/sub', `/$&${path.sep}`));
  }
});

test('a partial export holds only those sessions and their prompts, and memory on request', async () => {
  const machine = fullMachine();
  const files = await unzip(fs.readFileSync(await exportFrom(machine, { sessions: ['a'] })));
  expect(
    Object.keys(files)
      .map((name) => path.basename(name))
      .sort(),
  ).toEqual([...FILES_OF_SESSION_A, 'f00d.txt', 'history.jsonl', 'local_a.json', 'manifest.json']);
  expect(Object.values(files).join()).not.toMatch(/terminal|Session b|"Work"/);
  const withMemory = await unzip(fs.readFileSync(await exportFrom(machine, { sessions: ['a'], memory: true })));
  expect(String(withMemory['claude-code/projects/-code-shop/memory/MEMORY.md'])).toContain('Likes blue');
});

test('a dry run counts what the export would hold, and writes neither it nor a backup', async () => {
  const machine = fullMachine();
  const file = path.join(machine.home, 'out.zip');
  const dry = await api(machine).call('backup.export', { file, dryRun: true });
  expect([fs.existsSync(file), fs.existsSync(vaultOf(machine))]).toEqual([false, false]);
  expect({ ...dry, createdAt: 0 }).toEqual({ ...(await api(machine).call('backup.export', { file })), createdAt: 0 });
});

test('an export never replaces a file, and leaves out what was deleted on purpose', async () => {
  const machine = fullMachine();
  const file = await exportFrom(machine);
  expect((await problemOf(exportFrom(machine, { file }))).message).toMatch(/already exists/);
  fs.rmSync(machine.file(WORK, 'b'));
  machine.tombstone(WORK, 'b');
  expect(
    Object.keys(await unzip(fs.readFileSync(await exportFrom(machine)))).filter((name) => /[-_]b\b/.test(name)),
  ).toEqual([`desktop/claude-code-sessions/${WORK}/deleted_b`]);
});

test('an encrypted archive is an age file around the same zip, and needs its passphrase', async () => {
  const file = await exportFrom(fullMachine(), { passphrase: 'pass wörd' });
  const decrypter = new Decrypter();
  decrypter.addPassphrase('pass wörd');
  expect(await unzip(await decrypter.decrypt(fs.readFileSync(file)))).toHaveProperty(['manifest.json']);
  const fresh = new Machine();
  const attempt = (request) => api(fresh).call('backup.import', { file, ...request });
  expect((await problemOf(attempt({}))).message).toBe('This archive is encrypted.');
  expect((await problemOf(attempt({ passphrase: 'wrong' }))).message).toBe('The passphrase is wrong.');
  const cut = write(`${file}.cut`, fs.readFileSync(file).subarray(0, -40));
  expect((await problemOf(attempt({ file: cut, passphrase: 'pass wörd' }))).message).toMatch(/cut short/);
  expect(filesBelow(vaultOf(fresh))).toHaveLength(1);
  expect((await attempt({ passphrase: 'pass wörd' })).sessions).toHaveLength(4);
});

test('a zip64 archive imports like any other', async () => {
  const fresh = new Machine();
  const files = await unzip(fs.readFileSync(await exportFrom(fullMachine())));
  const file = write(path.join(fresh.home, 'wide.zip'), await zipOf(files, { '*': { forceZip64Format: true } }));
  expect((await api(fresh).call('backup.import', { file })).sessions).toHaveLength(4);
});

const LAST = 'claude-code/projects/-code-shop/terminal.jsonl';
const renamed = async (files, name) =>
  Buffer.from(
    (await zipOf({ ...files, ['@'.repeat(name.length)]: 'x' }))
      .toString('latin1')
      .replaceAll('@'.repeat(name.length), name),
    'latin1',
  );

/** The zip's own directory understates the size too. */
async function understated(files) {
  const bytes = await zipOf({ ...files, [LAST]: Buffer.alloc(20_000_000, 'x') });
  bytes.writeUInt32LE(files[LAST].length, bytes.lastIndexOf(LAST) - 46 + 24);
  return bytes;
}

test.each([
  ['is empty', () => '', /not a zip/],
  ['is cut short', async (files) => (await zipOf(files)).subarray(0, -30), /cut short/],
  ['is some other zip', () => zipOf({ 'a.txt': 'a' }), /no manifest/],
  [
    'has an altered file',
    (files) => zipOf({ ...files, [LAST]: String(files[LAST]).replace('t1', 't2') }),
    /has been altered/,
  ],
  [
    'has an altered manifest',
    (files) => zipOf({ ...files, 'manifest.json': String(files['manifest.json']).replace('Session a', 'Session z') }),
    /list of contents has been altered/,
  ],
  ['lacks a file', ({ [LAST]: _gone, ...files }) => zipOf(files), /is missing/],
  [
    'is from a newer release',
    (files) => zipOf(withManifest(files, (manifest) => (manifest.version = 2))),
    /newer Claude Sessions/,
  ],
  [
    'has an unlisted entry',
    (files) => zipOf({ ...files, 'claude-code/settings.json': '{}' }),
    /not in its list of contents/,
  ],
  ['has an entry above its folder', (files) => renamed(files, '../../escaped'), /leads out/],
  ['has an absolute entry', (files) => renamed(files, '/escaped'), /leads out/],
  ['has a link', (files) => zipOf(files, { [LAST]: { mode: 0o120777 } }), /is a link/],
  [
    'is larger than its list of contents says',
    (files) => zipOf({ ...files, [LAST]: Buffer.alloc(20_000_000) }),
    /expands beyond/,
  ],
  ['expands beyond its own directory', understated, /expands beyond/],
  ...[
    ['claude-code', 'settings.json'],
    ['claude-code', 'hooks/run.sh'],
    ['claude-code', '.credentials.json'],
    ['claude-code', 'projects/p/id/../../../settings.json'],
    ['claude-code', 'projects/p/id/..\\..\\..\\settings.json'],
    ['claude-code', '/projects/p/id.jsonl'],
    ['desktop', 'claude_desktop_config.json'],
    ['desktop', `claude-code-sessions/${PERSONAL}/scheduled-tasks.json`],
    ['desktop', `local-agent-mode-sessions/${PERSONAL}/local_a/.claude/settings.json`],
  ].map(([area, name]) => [
    `lists ${name}`,
    (files) => zipOf(withFile(files, area, name)),
    /not one of a session’s files/,
  ]),
])('an archive that %s is refused, and nothing is written', async (_name, spoil, message) => {
  const files = await unzip(fs.readFileSync(await exportFrom(fullMachine())));
  const machine = new Machine();
  machine.transcript('mine');
  await api(machine).backUp();
  const file = write(path.join(machine.home, 'bad.zip'), await spoil(files));
  const state = () => filesBelow(machine.home, /^(?!.*\/cache\/)/).map((one) => [one, sha256(fs.readFileSync(one))]);
  const before = state();
  for (const dryRun of [true, false])
    expect(await problemOf(api(machine).call('backup.import', { file, dryRun }))).toMatchObject({
      code: 'invalid_input',
      message: expect.stringMatching(message),
    });
  expect(state()).toEqual(before);
});
