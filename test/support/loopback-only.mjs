import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';

// Loaded with `--import` into each of a program's threads. The backend only ever listens, so any attempt of its own to
// connect or to look a name up is written to NETWORK_LOG and refused.

function forbid(owner, name, isHarmless = () => false) {
  const original = owner[name];
  owner[name] = function (...given) {
    if (isHarmless(...given)) return original.apply(this, given);
    fs.appendFileSync(process.env.NETWORK_LOG, `${name}\n`);
    throw new Error(`${name} is not allowed here.`);
  };
}

forbid(net.Socket.prototype, 'connect');
forbid(dgram.Socket.prototype, 'send');
for (const owner of [dns, dns.promises]) forbid(owner, 'lookup', (host) => host === '127.0.0.1');
syncBuiltinESMExports();
