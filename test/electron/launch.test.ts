import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { served, startNode } from '../support/cli.mjs';
import { Machine, write } from '../support/machine.mjs';

const onPosix = test.skipIf(process.platform === 'win32');
const url = (file) => JSON.stringify(new URL(`../../build/${file}`, import.meta.url).href);

/** What `npm start` does after its build. */
function start(machine, flags, findElectron) {
  const script = `
    import { launch } from ${url('launch.mjs')};
    import { obtainElectron } from ${url('electron-binary.mjs')};
    const app = await launch(${JSON.stringify(flags)}, ${findElectron});
    process.on('SIGTERM', app.stop);
    process.exitCode = await app.exited;`;
  return startNode(machine, ['--input-type=module', '-e', script], {
    env: { ELECTRON_RUN_AS_NODE: '1', SSH_CONNECTION: 'yes' },
  });
}

function fakeElectron(machine, script) {
  const binary = write(path.join(machine.home, 'electron'), `#!/bin/sh\n${script}\n`);
  fs.chmodSync(binary, 0o755);
  return `() => (${JSON.stringify({ binary })})`;
}

onPosix('without a display it says why, downloads nothing, and serves the app', async () => {
  const server = await served(start(new Machine(), ['--demo', '--no-open'], 'obtainElectron'));
  onTestFinished(server.stop);
  expect(server.output.stderr).toBe(
    'No desktop window: there is no display. Serving the same app for a browser instead.\n',
  );
  expect((await server.call('library.overview')).demo).toBe(true);
});

onPosix('when Electron dies before showing a window, the browser takes over', async () => {
  const machine = new Machine();
  const server = await served(start(machine, ['--no-open'], fakeElectron(machine, 'exit 133')));
  onTestFinished(server.stop);
  expect(server.output.stderr).toContain('Electron ended before it showed one');
});

onPosix('when the app runs already, nothing else is started', async () => {
  const machine = new Machine();
  expect(await start(machine, ['--no-open'], fakeElectron(machine, 'exit 0')).finished).toMatchObject({
    code: 0,
    stdout: '',
    stderr: '',
  });
});

onPosix('a window that shows is the app: sandboxed, and not run as Node', async () => {
  const machine = new Machine();
  const { code, stdout } = await start(
    machine,
    ['--demo'],
    fakeElectron(machine, 'echo "$2 $3 $4$ELECTRON_RUN_AS_NODE" > args; echo window shown; sleep 1'),
  ).finished;
  expect([code, stdout]).toEqual([0, '']);
  expect(fs.readFileSync(path.join(machine.home, 'args'), 'utf8')).toBe('--report-shown --demo \n');
});
