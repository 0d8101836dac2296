import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { inProject, served, startNode } from '../support/cli.mjs';
import { Machine, PERSONAL, WORK, write } from '../support/machine.mjs';

const env = {
  ...process.env,
  ...JSON.parse(process.env.TEST_NPM),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};
const shell = async (cwd, command, more = {}) =>
  (await promisify(exec)(command, { cwd, env: { ...env, ...more } })).stdout;

const repository = path.join(new Machine().home, 'repository');

// A repository of the files as they are now, so that neither a shallow checkout nor work in progress matters.
beforeAll(async () => {
  const listed = await shell(
    inProject(''),
    'git -c "safe.directory=*" ls-files -z --cached --others --exclude-standard',
  );
  for (const file of listed.split('\0').filter((name) => name && !name.startsWith('test/')))
    if (fs.existsSync(inProject(file))) write(path.join(repository, file), fs.readFileSync(inProject(file)));
  await shell(repository, 'git init -q && git add . && git -c user.name=test -c user.email=test commit -qm test');
});

async function expectWorking(machine, binDir, packageDir) {
  machine.signIn(WORK).session(PERSONAL, 'a');
  await shell(machine.home, `"${path.join(binDir, 'claude-sessions')}" transfer`, machine.env);
  expect(fs.readFileSync(machine.file(WORK, 'a'))).toEqual(fs.readFileSync(machine.file(PERSONAL, 'a')));

  const server = await served(
    startNode(machine, [path.join(packageDir, 'dist/electron/cli.js'), 'serve', '--no-open']),
  );
  onTestFinished(server.stop);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(server.origin)).text());
  expect((await fetch(server.origin + script)).status).toBe(200);
  expect((await server.call('search.run', { query: 'cli-a-1', complete: true })).hits).toHaveLength(1);
}

test('installed into a project from a git URL, it transfers and serves', { timeout: 600_000 }, async () => {
  const machine = new Machine();
  const project = path.dirname(write(path.join(machine.home, 'tools/package.json'), {}));
  await shell(project, `npm install "git+${pathToFileURL(repository)}"`);
  const modules = path.join(project, 'node_modules');
  await expectWorking(machine, path.join(modules, '.bin'), path.join(modules, 'claude-sessions'));
});

test('installed globally from `npm pack`, it transfers and serves', async () => {
  const machine = new Machine();
  fs.symlinkSync(inProject('node_modules'), path.join(repository, 'node_modules'), 'junction');
  const tarball = (await shell(repository, 'npm pack --silent')).trim().split('\n').at(-1);
  const prefix = path.join(machine.home, 'global');
  await shell(machine.home, `npm install --global --prefix "${prefix}" "${path.join(repository, tarball)}"`);
  const [bin, lib] = process.platform === 'win32' ? ['', ''] : ['bin', 'lib'];
  await expectWorking(machine, path.join(prefix, bin), path.join(prefix, lib, 'node_modules/claude-sessions'));
});
