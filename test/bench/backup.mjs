import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { BIN, startNode } from '../support/cli.mjs';
import { Machine, turns } from '../support/machine.mjs';
import { dropCache, hasProc, indexed, machineOn, peakMegabytes, withServer } from './backend.mjs';
import { STANDARD_SIZES, writeCorpus } from './corpus.mjs';
import { median, repeated, timed } from './report.mjs';

const RUNS = 3;
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const vaultOf = (machine) => path.join(machine.dataDir, 'vault');
const dropVault = (machine) => fs.rmSync(vaultOf(machine), { recursive: true, force: true });

function megabytesIn(dir) {
  const all = fs.readdirSync(dir, { recursive: true }).map((name) => fs.statSync(path.join(dir, name)));
  return all.reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 1e6;
}

/** The whole process, start-up included. */
async function command(machine, ...args) {
  let result;
  const ms = await timed(async () => {
    result = await startNode(machine, ['--import', PRINT_PEAK, BIN, 'backup', ...args, '--json']).finished;
  });
  if (result.code !== 0) throw new Error(result.stderr);
  return { seconds: ms / 1000, megabytes: (Number(result.stderr) * 1024) / 1e6, json: result.json };
}

async function tarAndGzip(dir, out) {
  const ms = await timed(() => promisify(execFile)('sh', ['-c', 'tar -C "$0" -cf - . | gzip -1 > "$1"', dir, out]));
  const megabytes = fs.statSync(out).size / 1e6;
  fs.rmSync(out);
  return { seconds: ms / 1000, megabytes };
}

async function benchCreate(report, machine, dir) {
  const runs = await repeated(RUNS, async () => {
    dropVault(machine);
    const baseline = await tarAndGzip(dir, path.join(machine.home, 'baseline.tar.gz'));
    return { baseline, first: await command(machine, 'create'), again: await command(machine, 'create') };
  });
  if (!runs.every(({ first, again }) => !first.json.unchanged && again.json.unchanged))
    throw new Error('The corpus changed during the benchmark.');
  const [baseline, first, again] = ['baseline', 'first', 'again'].map((name) =>
    median(runs.map((run) => run[name].seconds)),
  );
  const { megabytes } = runs[0].baseline;
  report.heading(`Backup of ${runs[0].first.json.files} files, ${Math.round(runs[0].first.json.bytes / 1e6)} MB`);
  report.figure('Baseline: tar | gzip -1', baseline, 's', `${Math.round(megabytes)} MB`);
  report.relative('First backup', first, 's', baseline, 0.7);
  report.relative('Size of the vault', megabytesIn(vaultOf(machine)), 'MB', megabytes, 1.1);
  report.relative('Backup with nothing changed', again, 's', baseline, 0.05);
  report.atMost('Peak memory of a first backup', Math.max(...runs.map((run) => run.first.megabytes)), 'MB', 400);
}

async function benchRest(report, machine) {
  const fresh = new Machine();
  const archive = path.join(machine.home, 'all.zip');
  const steps = [
    ['Verify', machine, 'verify'],
    ['Export', machine, 'export', archive],
    ['Import on a new computer', fresh, 'import', archive],
    ['Restore all of it there', fresh, 'restore', '--include-missing'],
  ];
  for (const [name, where, ...args] of steps) {
    const { seconds, megabytes } = await command(where, ...args);
    report.figure(name, seconds, 's', `${Math.round(megabytes)} MB of memory`);
  }
  for (const gone of [fresh.home, archive]) fs.rmSync(gone, { recursive: true });
}

async function benchWindow(report, machine) {
  dropVault(machine);
  // Indexing has a memory target of its own, so it is over before the measured process starts.
  await withServer(machine, indexed);
  await withServer(machine, async (server) => {
    await indexed(server);
    const cancelled = server.call('backup.create').catch(() => {});
    while (!((await server.call('backup.status')).running?.fraction > 0.2)) await setTimeout(20);
    const stopping = await timed(() => Promise.all([server.call('backup.cancel'), cancelled]));
    report.atMost('Cancel takes effect in', stopping, 'ms', 1000);

    let isDone = false;
    const backup = server.call('backup.create').finally(() => (isDone = true));
    const waits = [];
    while (!isDone) {
      waits.push(await timed(() => server.call('backup.status')));
      await setTimeout(20);
    }
    await backup;
    report.atMost('Slowest call during a first backup', Math.max(...waits), 'ms', 250);
    if (hasProc) report.atMost('Peak memory of the app meanwhile', peakMegabytes(server), 'MB', 400);
    report.figure(
      'Compare all with now',
      median(await repeated(RUNS, () => timed(() => server.call('backup.compare')))),
      'ms',
    );
  });
}

/** About what thinning leaves after a year. Listing a vault reads no conversation, so these can be tiny. */
async function benchOldVault(report) {
  const machine = new Machine();
  const files = Array.from({ length: 3000 }, (_, number) => machine.transcript(`session-${number}`));
  const listing = async () =>
    median(await repeated(RUNS, () => timed(() => startNode(machine, [BIN, 'sessions', '--all', '--json']).finished)));
  const without = await listing();
  await withServer(machine, async (server) => {
    for (let backup = 0; backup < 80; backup++) {
      for (const file of files.slice(backup * 20, backup * 20 + 20)) fs.appendFileSync(file, turns(`turn-${backup}`));
      await server.call('backup.create');
    }
  });
  dropCache(machine);
  report.heading('A vault of 80 backups of 3,000 small sessions, 20 changed in each');
  const again = await repeated(RUNS, async () => (await command(machine, 'create')).seconds);
  report.figure('Backup with nothing changed', median(again), 's');
  report.figure('Added to the first list, by reading the vault', (await listing()) - without, 'ms');
}

export async function benchBackup(report, corpus) {
  const dir = corpus ?? new Machine().claudeDir;
  if (!corpus) writeCorpus(dir, STANDARD_SIZES);
  const machine = machineOn(dir);
  await benchCreate(report, machine, dir);
  await benchRest(report, machine);
  await benchWindow(report, machine);
  await benchOldVault(report);
  for (const gone of [machine.home, ...(corpus ? [] : [dir])]) fs.rmSync(gone, { recursive: true });
}
