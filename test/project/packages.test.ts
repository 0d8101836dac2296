import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { validateConfiguration } from 'app-builder-lib/out/util/config/config.js';
import { expect, test } from 'vitest';
import { APP_ID } from '../../electron/shell/identity';
import { startDesktop } from '../electron/desktop';
import { inProject } from '../support/cli.mjs';
import { Machine, PERSONAL, readJson, WORK, write } from '../support/machine.mjs';

const config = readJson(inProject('build/electron-builder.json'));
const manifest = readJson(inProject('package.json'));
const validate = (candidate) => validateConfiguration(candidate, { isEnabled: false });

test('the configuration fits electron-builder’s schema, and names every package on both processors', async () => {
  await validate(config);
  await expect(validate({ ...config, nsis: { onClick: true } })).rejects.toThrow('nsis');
  const systems = [config.mac, config.win, config.linux];
  expect(systems.flatMap(({ target }) => target)).toEqual(
    ['dmg', 'nsis', 'AppImage', 'deb'].map((target) => ({ target, arch: ['x64', 'arm64'] })),
  );
  expect(systems.filter(({ icon }) => !fs.existsSync(inProject(icon)))).toEqual([]);
  expect([config.appId, manifest.desktopName]).toEqual([APP_ID, `${APP_ID}.desktop`]);
});

test('no uninstaller can take the backups, and no package takes the command’s name', () => {
  // Told to delete app data, NSIS removes %APPDATA%\<name>. A deb puts <name> on PATH.
  expect(config.extraMetadata.name).not.toBe('claude-sessions');
  expect([config.extraMetadata.name, config.nsis.deleteAppDataOnUninstall]).toEqual([expect.any(String), false]);
});

/** How Electron's program marks its fuses: this, a version, a count, then a `1` or `0` for each. */
const FUSES = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

test('the packed app transfers, searches and backs up outside the checkout', async () => {
  const machine = new Machine().signIn(WORK);
  machine.session(PERSONAL, 'a');
  const [placeholder, output] = ['electron', 'release'].map((name) => path.join(machine.home, name));
  write(path.join(placeholder, 'electron'), `${FUSES}11111111`);
  fs.mkdirSync(path.join(placeholder, 'resources'));
  const packing = write(path.join(machine.home, 'packing.json'), {
    ...config,
    electronDist: placeholder,
    directories: { ...config.directories, output },
  });
  const builder = inProject('node_modules/electron-builder/cli.js');
  await promisify(execFile)(process.execPath, [builder, '--dir', '--linux', '--x64', '--config', packing], {
    cwd: inProject(''),
    env: { ...process.env, NO_UPDATE_NOTIFIER: '1', npm_config_update_notifier: 'false' },
  });

  const packed = path.join(output, 'linux-unpacked');
  const app = path.join(packed, 'resources/app');
  expect(fs.readFileSync(path.join(packed, 'claude-sessions-desktop'), 'latin1')).toBe(`${FUSES}01001110`);
  expect(fs.readdirSync(app).sort()).toEqual(['LICENSE', 'dist', 'node_modules', 'package.json']);
  expect(fs.readdirSync(path.join(app, 'node_modules/@photostructure/sqlite/prebuilds'))).toEqual(
    expect.arrayContaining(['darwin', 'linux', 'win32'].flatMap((system) => [`${system}-arm64`, `${system}-x64`])),
  );

  const { call, inMain, endBy } = await startDesktop(machine, {
    main: path.join(app, readJson(path.join(app, 'package.json')).main),
  });
  await call('transfer.run', {});
  expect(fs.existsSync(machine.file(WORK, 'a'))).toBe(true);
  expect((await call('search.run', { query: 'cli-a-1', complete: true })).hits).toHaveLength(1);
  await call('backup.create', {});
  expect((await call('backup.verify')).bytes).toBeGreaterThan(0);
  expect(await inMain(async ({ seen, window }) => (await seen.protocols.app({ url: window.url })).status)).toBe(200);
  expect((await endBy(({ app }) => app.quit())).code).toBe(0);
});
