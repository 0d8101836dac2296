import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

// Loaded into the real program with --import, so that the product needs no test hooks. $FAULT is JSON:
//   { killAt: N }                     SIGKILL just before the Nth call that changes the disk
//   { failAt: N, code, stays }        that call fails (and with `stays`, every later one that needs space)
//   { noLinks: true }                 a disk without hard links
//   { noWatch: true }                 the system has no watchers left
//   { count: true }                   prints the number of such calls on stderr at exit
const fault = JSON.parse(process.env.FAULT);
const failure = (code) => Object.assign(new Error(`${code}: injected`), { code });
let calls = 0;

function intercept(name, { needsSpace, changesDisk = () => true }) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (!changesDisk(...args)) return original(...args);
    calls++;
    if (calls === fault.killAt) {
      // A write is torn in half, as a real one can be.
      if (name === 'writeSync') original(args[0], args[1].subarray(0, args[1].length >> 1));
      process.kill(process.pid, 'SIGKILL');
    }
    if (calls === fault.failAt || (fault.stays && needsSpace && calls > fault.failAt)) throw failure(fault.code);
    if (name === 'linkSync' && fault.noLinks) throw failure('EPERM');
    return original(...args);
  };
}

intercept('openSync', { needsSpace: true, changesDisk: (_file, flags) => flags === 'wx' || flags === 'a' });
intercept('writeSync', { needsSpace: true, changesDisk: (fd) => fd > 2 });
intercept('mkdirSync', { needsSpace: true, changesDisk: (dir) => !fs.existsSync(dir) });
for (const name of ['linkSync', 'renameSync', 'unlinkSync', 'rmdirSync']) intercept(name, { needsSpace: false });

if (fault.noWatch) {
  fs.watch = () => {
    throw failure('ENOSPC');
  };
}
if (fault.count) process.on('exit', () => process.stderr.write(String(calls)));
syncBuiltinESMExports();
