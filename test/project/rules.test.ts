import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inProject, startNode } from '../support/cli.mjs';
import { Machine, readJson, write } from '../support/machine.mjs';

test('the linter refuses each import that crosses a layer', () => {
  const { home } = new Machine();
  const crossings = {
    'electron/core/a.ts': 'electron',
    'electron/core/b.ts': '../cli/output',
    'electron/core/c.ts': '../../renderer/app/store',
    'electron/cli/a.ts': 'electron',
    'electron/server/a.ts': '../shell/window',
    'renderer/a.ts': '../electron/core/backend',
    'renderer/b.ts': 'node:fs',
    'shared/a.ts': '../electron/core/backend',
    'shared/b.ts': '../renderer/app/store',
  };
  const allowed = {
    'electron/shell/ok.ts': 'electron',
    'electron/cli/ok.ts': '../core/backend',
    'renderer/ok.ts': '../shared/api',
  };
  write(path.join(home, 'biome.json'), { ...readJson(inProject('biome.json')), vcs: undefined, $schema: undefined });
  for (const [file, from] of Object.entries({ ...crossings, ...allowed }))
    write(path.join(home, file), `import { x } from '${from}';\n\nx();\n`);
  const { stdout } = spawnSync(
    process.execPath,
    [inProject('node_modules/@biomejs/biome/bin/biome'), 'lint', '--reporter=github'],
    { cwd: home, encoding: 'utf8' },
  );
  const refused = [...stdout.matchAll(/^::error .*file=([^,]+)/gm)].map(([, file]) =>
    path.relative(home, path.resolve(home, file)).replaceAll('\\', '/'),
  );
  expect(refused.sort()).toEqual(Object.keys(crossings).sort());
});

test('tests refuse to start outside a scratch home', async () => {
  const { code, stderr } = await startNode(new Machine(), [inProject('test/support/require-scratch.mjs')]).finished;
  expect([code, stderr]).toEqual([1, expect.stringContaining('Refusing to run outside a scratch home')]);
});
