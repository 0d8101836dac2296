import os from 'node:os';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeated(times, measure) {
  const results = [];
  for (let run = 0; run < times; run++) results.push(await measure(run));
  return results;
}

const round = (value) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** Prints figures as they come, and remembers the targets that were missed. */
export class Report {
  missed = [];

  constructor() {
    console.log(`${os.cpus().length} × ${os.cpus()[0].model}, ${os.type()} ${os.arch()}, Node ${process.version}`);
  }

  heading(text) {
    console.log(`\n${text}`);
  }

  figure(name, value, unit, remark = '') {
    console.log(`  ${name.padEnd(48)}${`${round(value)} ${unit}`.padStart(12)}   ${remark}`.trimEnd());
  }

  atMost(name, value, unit, limit, remark = `limit ${limit} ${unit}`) {
    const holds = value <= limit;
    if (!holds) this.missed.push(name);
    this.figure(name, value, unit, `${holds ? 'ok    ' : 'MISSED'} ${remark}`);
  }

  relative(name, value, unit, baseline, factor) {
    this.atMost(name, value, unit, baseline * factor, `${round(value / baseline)}× its baseline, limit ${factor}×`);
  }
}
