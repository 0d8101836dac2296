import fs from 'node:fs';
import { isMainThread } from 'node:worker_threads';

// Loaded into the backend with `--import`. It logs each long gap in the main thread's event loop, and on SIGUSR2
// the memory that a full collection leaves.

const TICK_MS = 5;
const RSS_MS = 250;
const WORTH_LOGGING_MS = 30;

const log = (entry) => fs.appendFileSync(process.env.SOAK_LOG, `${JSON.stringify(entry)}\n`);

/** The clock, this thread's time on a core, and its time in the queue for one. */
function times() {
  const [cpu, queued] = fs.readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ');
  return { at: Number(process.hrtime.bigint()) / 1e6, cpu: cpu / 1e6, queued: queued / 1e6 };
}

let last = times();
/** V8 hands pages back some time after a collection, so one reading beside it would mostly measure garbage. */
let leastRss = Number.POSITIVE_INFINITY;

function readRss() {
  leastRss = Math.min(leastRss, process.memoryUsage.rss());
}

function tick() {
  const now = times();
  const gap = now.at - last.at;
  if (gap > WORTH_LOGGING_MS) log({ at: last.at, gap, cpu: now.cpu - last.cpu, queued: now.queued - last.queued });
  last = now;
}

function sample() {
  tick();
  globalThis.gc();
  readRss();
  const heap = process.memoryUsage().heapUsed / 1e6;
  log({ at: last.at, heap, rss: leastRss / 1e6, descriptors: fs.readdirSync('/proc/self/fd').length });
  leastRss = Number.POSITIVE_INFINITY;
  // That pause was the probe's own.
  last = times();
}

if (isMainThread) {
  setInterval(tick, TICK_MS).unref();
  setInterval(readRss, RSS_MS).unref();
  process.on('SIGUSR2', sample);
}
