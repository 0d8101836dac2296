import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { launchChromium } from '../support/chromium.mjs';
import { run, serve } from '../support/cli.mjs';
import { Machine, PERSONAL, T0, WORK } from '../support/machine.mjs';
import { median, repeated, timed } from './report.mjs';

const RECORDS = 5000;
const RUNS = 3;

/** Every fifth record has 20 KB of connectors to drop, and every tenth is archived. */
function populate(machine) {
  const connectors = [
    {
      name: 'tracker',
      tools: Array.from({ length: 200 }, (_, n) => ({ name: `tool${n}`, description: 'x'.repeat(64) })),
    },
  ];
  const projects = Array.from({ length: 40 }, (_, n) => machine.project(`project-${n}`));
  for (let n = 0; n < RECORDS; n++) {
    const fields = { cwd: projects[n % 40], lastActivityAt: T0 - n * 60_000, isArchived: n % 10 === 0 };
    machine.session(PERSONAL, randomUUID(), n % 5 === 1 ? { ...fields, remoteMcpServersConfig: connectors } : fields);
  }
}

/** The bytes that the apply wrote, through the least that a safe writer must do. */
function plainLoop(machine) {
  const files = fs
    .readdirSync(machine.dir(WORK))
    .map((name) => [name, fs.readFileSync(path.join(machine.dir(WORK), name))]);
  const dir = fs.mkdtempSync(path.join(machine.home, 'plain-'));
  return timed(() => {
    for (const [name, bytes] of files) {
      const fd = fs.openSync(path.join(dir, `${name}.tmp`), 'wx');
      fs.writeSync(fd, bytes);
      fs.fsyncSync(fd);
      fs.closeSync(fd);
      fs.renameSync(path.join(dir, `${name}.tmp`), path.join(dir, name));
    }
  });
}

async function measureRound(machine) {
  for (const dir of [machine.dir(WORK), machine.dataDir]) fs.rmSync(dir, { recursive: true, force: true });
  const command = await timed(() => run(machine, ['transfer', '--dry-run', '--json']));
  const server = await serve(machine);
  try {
    let preview;
    let result;
    const first = await timed(async () => (preview = await server.call('transfer.preview')));
    const items = preview.items.map(({ id }) => id);
    const apply = await timed(
      async () => (result = await server.call('plan.apply', { planId: preview.planId, items })),
    );
    if (result.receipt.counts.done !== RECORDS)
      throw new Error(`Only ${result.receipt.counts.done} records were copied.`);
    await server.stop();
    return { command, first, apply, plain: await plainLoop(machine) };
  } finally {
    await server.stop();
  }
}

async function measureWindow(machine) {
  const [server, browser] = await Promise.all([serve(machine), launchChromium()]);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const shows = (text) => page.waitForFunction((wanted) => document.body.textContent.includes(wanted), text);
    await shows('Signed in to');
    await page.waitForTimeout(3000);
    const added = await repeated(5, (n) => {
      machine.session(WORK, `new-${n}`, { lastActivityAt: Date.now() });
      return timed(() => shows(`Session new-${n}`));
    });
    const switched = await repeated(4, (n) => {
      machine.signIn(n % 2 === 0 ? PERSONAL : WORK);
      return timed(() => shows(`Signed in to Account ${n % 2 === 0 ? 'aaaa' : 'bbbb'}`));
    });
    return { added: Math.max(...added), switched: Math.max(...switched) };
  } finally {
    await Promise.all([browser.close(), server.stop()]);
  }
}

export async function benchTransfer(report) {
  report.heading(`Transfer of ${RECORDS} records (median of ${RUNS})`);
  const machine = new Machine().signIn(WORK);
  populate(machine);
  const rounds = await repeated(RUNS, () => measureRound(machine));
  const of = (name) => median(rounds.map((round) => round[name]));
  report.atMost('First preview after start, reading included', of('first'), 'ms', 1000);
  report.figure('transfer --dry-run --json, whole process', of('command'), 'ms');
  report.figure('Baseline: write, sync, rename', of('plain'), 'ms');
  report.relative('Apply', of('apply'), 'ms', of('plain'), 3);
  const { added, switched } = await measureWindow(machine);
  report.atMost('A new record is in the window (worst of 5)', added, 'ms', 1000);
  report.atMost('A change of account is shown (worst of 4)', switched, 'ms', 1000);
  fs.rmSync(machine.home, { recursive: true });
}
