import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Machine } from '../support/machine.mjs';
import {
  bytesRead,
  dropCache,
  hasProc,
  indexed,
  merged,
  peakMegabytes,
  searchTime,
  sinceSpawn,
  startUpTime,
  withServer,
} from './backend.mjs';
import { writeCorpus } from './corpus.mjs';
import { median, repeated, timed } from './report.mjs';

const APPENDS = 10;
const APPEND_PAUSE_MS = 700;

/** What the backend reads per appended line, beyond what it reads anyway, while a window follows the file. */
async function bytesPerAppend(server, file, session) {
  const line = (n) =>
    `${JSON.stringify({ type: 'user', uuid: `new-${n}`, message: { content: `appended${n} ${'x '.repeat(2000)}` } })}\n`;
  let { after } = await server.call('conversation.page', { session });
  const readDuring = async (work) => {
    const before = bytesRead(server);
    await repeated(APPENDS, (n) => Promise.all([work(n), setTimeout(APPEND_PAUSE_MS)]));
    return bytesRead(server) - before;
  };
  const idle = await readDuring(() => {});
  const busy = await readDuring(async (n) => {
    fs.appendFileSync(file, line(n));
    ({ after } = await server.call('conversation.page', { session, from: after, direction: 'after' }));
    await server.call('conversation.outline', { session });
  });
  if ((await server.call('search.run', { query: `appended${APPENDS - 1}` })).total !== 1)
    throw new Error('The appended line was not indexed.');
  return (busy - idle) / APPENDS;
}

export async function benchHugeFile(report) {
  if (!hasProc) return;
  report.heading('One transcript of 600 MB');
  const machine = new Machine();
  const [file] = writeCorpus(machine.claudeDir, [600e6]);
  const session = path.basename(file, '.jsonl');
  await withServer(machine, async (server) => {
    // All at once, as when the app opens on it.
    await server.call('conversation.page', { session });
    await Promise.all([indexed(server), server.call('conversation.find', { session, text: 'zebrafish' })]);
    await server.call('search.run', { query: 'the' });
    await merged(server);
    await server.call('recover.diagnose');
    report.atMost('Backend memory: index, read, find, search, diagnose', peakMegabytes(server), 'MB', 400);
    // The list, the index, the page and the outline each read the line, and SQLite some pages of its own.
    report.atMost('Read per appended 4 KB line', (await bytesPerAppend(server, file, session)) / 1000, 'KB', 100);
  });
  fs.rmSync(machine.home, { recursive: true });
}

async function measureAt(count, startUp) {
  const machine = new Machine();
  writeCorpus(machine.claudeDir, Array(count).fill(12_000));
  const list = async () => (await sinceSpawn(machine, 'library.sessions')) - startUp;
  const cold = median(await repeated(3, () => list(dropCache(machine))));
  dropCache(machine);
  const [index, search] = await withServer(machine, async (server) => [
    await timed(() => indexed(server)),
    await merged(server).then(() => searchTime(server, 'the')),
  ]);
  const cached = median(await repeated(3, list));
  fs.rmSync(machine.home, { recursive: true });
  return {
    'Whole list, no cache': cold,
    'Whole list, cached': cached,
    'Full index': index,
    'Search for a common word': search,
  };
}

export async function benchScale(report) {
  report.heading('20,000 small sessions against 2,000');
  const startUp = await startUpTime();
  const [few, many] = [await measureAt(2000, startUp), await measureAt(20_000, startUp)];
  for (const name of Object.keys(few)) report.relative(name, many[name], 'ms', few[name], 10);
}
