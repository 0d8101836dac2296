import { parseArgs } from 'node:util';
import { Report } from './report.mjs';
import { benchTransfer } from './transfer.mjs';

const { values } = parseArgs({ options: { check: { type: 'boolean' } } });
const report = new Report();

await benchTransfer(report);

console.log(report.missed.length === 0 ? '\nEvery target holds.' : `\nMissed: ${report.missed.join('; ')}`);
if (values.check && report.missed.length > 0) process.exitCode = 1;
