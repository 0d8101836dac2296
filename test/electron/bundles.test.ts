import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { inProject, startNode } from '../support/cli.mjs';
import { Machine, PERSONAL, WORK } from '../support/machine.mjs';

const machine = new Machine().signIn(WORK);
let report;

beforeAll(async () => {
  machine.session(PERSONAL, 'a');
  const result = await startNode(machine, [inProject('test/electron/drive-bundles.mjs')]).finished;
  if (result.code !== 0) throw new Error(result.stderr);
  report = result.json;
});

test('a transfer goes through preload and main, with its events, and errors keep their fields', () => {
  expect(report.applied.value.receipt.counts.done).toBe(1);
  expect(fs.existsSync(machine.file(WORK, 'a'))).toBe(true);
  expect(report.events).toEqual(expect.arrayContaining(['history.changed', 'library.changed', 'plan.progress']));
  expect(report.failure).toMatchObject({ ok: false, problem: { code: 'not_found', remediation: expect.any(String) } });
});

test('the window is sandboxed, and its preload needs only electron', () => {
  expect(report.webPreferences).toMatchObject({ contextIsolation: true, sandbox: true, nodeIntegration: false });
  expect(report.required).toEqual(['electron']);
  expect(report.permissions).toEqual([true, false]);
});

test('the renderer comes from app://, under the policy, and nothing else does', () => {
  expect(report.schemes).toMatchObject([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
  expect(report.page).toEqual({
    policy: expect.stringContaining("script-src 'self'"),
    html: expect.stringContaining('<div id="root">'),
  });
  expect(report.outside).toBe(404);
});

test('another page can neither call, navigate nor open a window; web links go outside', () => {
  expect(report.stranger).toContain('Refused');
  expect(report.blocked).toEqual([false, true, true]);
  expect(report.newWindows).toEqual(['deny', 'deny', 'deny']);
  expect(report.opened).toEqual(['https://site.example/']);
});

test('the shell’s own services work, and quitting closes the backend', () => {
  expect([report.chosen, report.revealed, report.exitCode]).toEqual(['/chosen', [machine.home], 0]);
  expect(report.menu).toContain('editMenu');
});
