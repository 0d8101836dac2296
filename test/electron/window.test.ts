import fs from 'node:fs';
import { _electron } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { hasDisplay, installedElectron } from '../../build/electron-binary.mjs';
import { inProject } from '../support/cli.mjs';
import { Machine, PERSONAL, WORK } from '../support/machine.mjs';

const executablePath = installedElectron();

const canRun = executablePath && hasDisplay(process.platform, process.env);

// Where it is meant to run, a missing binary must fail rather than skip.
test.runIf(canRun || process.env.TEST_NEEDS_ELECTRON)(
  'the real Electron window copies a session (needs its binary and a display)',
  async () => {
    expect(canRun).toBe(true);
    const machine = new Machine().named().signIn(WORK);
    machine.session(PERSONAL, 'a');
    const { DISPLAY, XAUTHORITY } = process.env;
    const app = await _electron.launch({
      executablePath,
      args: [inProject(''), `--user-data-dir=${machine.dataDir}-electron`],
      env: { ...machine.env, DISPLAY, XAUTHORITY },
    });
    onTestFinished(() => app.close());
    const window = await app.firstWindow();
    await window.getByRole('button', { name: 'Copy 1 session to Work' }).click();
    await window.getByRole('heading', { name: 'Copied 1 session to Work' }).waitFor();
    expect(fs.readFileSync(machine.file(WORK, 'a'))).toEqual(fs.readFileSync(machine.file(PERSONAL, 'a')));
    expect(await window.evaluate(() => [location.protocol, typeof require])).toEqual(['app:', 'undefined']);

    await app.evaluate(({ Menu }) => {
      const view = Menu.getApplicationMenu().items.find(({ label }) => label.includes('View'));
      view.submenu.items.find(({ label }) => label === 'Sessions').click();
    });
    await window.getByRole('searchbox').fill('cli-a-1');
    await window.locator('.session-snippet').waitFor();
  },
);
