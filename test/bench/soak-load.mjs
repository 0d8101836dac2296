import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { runJson } from '../support/cli.mjs';
import { Machine, PERSONAL, WORK, write } from '../support/machine.mjs';
import { timed } from './report.mjs';

export const SESSIONS = 20_000;
export const GROWING = 20;
const PROJECTS = 200;

const hashOf = (file) => fs.existsSync(file) && createHash('sha256').update(fs.readFileSync(file)).digest('hex');

/** A busy computer: what the CLI, Desktop and the user do to it, and what must still be there afterwards. */
export class Load {
  machine = new Machine().named();
  sessions = [];
  copied = [];
  starred = [];
  failures = [];
  /** How long the user waited, by what for. */
  waits = new Map();
  signedIn = PERSONAL;
  #hashes = new Map();

  constructor() {
    // Of five sessions, three are in one account, one in the other, and one was only ever in a terminal.
    for (let n = 0; n < SESSIONS; n++) this.#add([PERSONAL, PERSONAL, PERSONAL, WORK, null][n % 5], n * 60_000);
    this.growing = this.sessions.slice(0, GROWING);
    this.toCopy = this.sessions.slice(GROWING).filter(({ profile }) => profile === PERSONAL);
    for (const { file, record } of this.sessions.slice(GROWING))
      for (const one of record ? [file, record] : [file]) this.#hashes.set(one, hashOf(one));
    this.machine.signIn(PERSONAL);
  }

  #add(profile, age) {
    const [id, cwd] = [randomUUID(), this.machine.project(`app-${Math.floor(this.sessions.length / 5) % PROJECTS}`)];
    const file = write(path.join(this.machine.claudeDir, 'projects', cwd.replace(/\W/g, '-'), `${id}.jsonl`), '');
    const session = { id, cwd, file, profile, name: randomUUID(), turns: 0, parentUuid: null };
    this.sessions.push(session);
    this.#say(session, Date.now() - age);
    if (profile) this.#save(session, Date.now() - age);
  }

  #say(session, time) {
    const { id: sessionId, cwd } = session;
    const text = `said${sessionId.slice(0, 8)}x${session.turns++}x ${'Some ordinary words about the code. '.repeat(8)}`;
    const lines = ['user', 'assistant'].map((type) => {
      const { parentUuid } = session;
      session.parentUuid = randomUUID();
      const message = { role: type, content: [{ type: 'text', text }] };
      const timestamp = new Date(time).toISOString();
      return `${JSON.stringify({ parentUuid, type, message, uuid: session.parentUuid, sessionId, cwd, timestamp })}\n`;
    });
    fs.appendFileSync(session.file, lines.join(''));
  }

  /** Through a temporary name, as Desktop does. */
  #save(session, lastActivityAt) {
    const { profile, name, id: cliSessionId, cwd } = session;
    session.record = this.machine.file(profile, name);
    write(`${session.record}.tmp`, this.machine.fields(name, { cliSessionId, cwd, lastActivityAt }));
    fs.renameSync(`${session.record}.tmp`, session.record);
  }

  async #copy(transfer) {
    const session = this.toCopy.pop();
    await transfer(`local_${session.name}`);
    this.copied.push(session);
  }

  /** Each job with its pause in seconds. */
  #jobs(server) {
    const saved = this.growing.filter(({ profile }) => profile);
    const byCommand = async (id) => {
      const { code, stderr } = await runJson(this.machine, ['transfer', '--to', WORK, '--session', id]);
      if (code !== 0) throw new Error(stderr);
    };
    const star = async (round) => {
      const { id, name, profile } = this.sessions[round];
      await server.call('session.star', { session: profile ? `local_${name}` : id, starred: true });
      this.starred.push(id);
    };
    const switchAccount = () => {
      this.signedIn = this.signedIn === PERSONAL ? WORK : PERSONAL;
      this.machine.signIn(this.signedIn);
    };
    return [
      [120, () => server.call('backup.create'), 'A backup'],
      ...this.growing.map((session) => [1, () => this.#say(session, Date.now())]),
      [3, (round) => this.#save(saved[round % saved.length], Date.now())],
      [15, () => this.#add(this.signedIn, 0)],
      [20, switchAccount],
      [20, () => this.#copy(byCommand), 'A transfer by command'],
      [10, () => this.#copy((id) => server.call('transfer.run', { to: WORK, records: [id] })), 'A transfer in the app'],
      [30, () => server.call('backup.protection')],
      [30, () => server.call('rule.preview', { from: WORK, to: PERSONAL })],
      [7, star, 'Starring'],
      [5, () => server.call('search.run', { query: 'ordinary words' }), 'A search'],
    ];
  }

  async run(server, seconds) {
    const end = performance.now() + seconds * 1000;
    const repeat = async ([pause, job, name], index, { length }) => {
      await setTimeout((pause * 1000 * index) / length);
      for (let round = 0; performance.now() < end; round++) {
        try {
          const time = await timed(() => job(round));
          if (name) this.waits.set(name, [...(this.waits.get(name) ?? []), time]);
        } catch (error) {
          this.failures.push(error.message);
        }
        await setTimeout(Math.max(0, Math.min(pause * 1000, end - performance.now())));
      }
    };
    await Promise.all(this.#jobs(server).map(repeat));
  }

  /** In words, whatever the disk or the app no longer has. */
  async losses(server) {
    const listed = new Map((await server.call('library.sessions')).map((view) => [view.cliSessionId, view]));
    const lost = [
      ...[...this.#hashes].filter(([file, hash]) => hashOf(file) !== hash).map(([file]) => `${file} has changed`),
      ...this.sessions.filter(({ id }) => !listed.has(id)).map(({ id }) => `${id} is not listed`),
      ...this.starred.filter((id) => !listed.get(id)?.starred).map((id) => `${id} has lost its star`),
      ...this.copied
        .filter(({ id, name }) => listed.get(id)?.records.length !== 2 || !hashOf(this.machine.file(WORK, name)))
        .map(({ id }) => `${id} was not copied`),
    ];
    const { receipts } = await server.call('history.list');
    if (receipts.length !== this.copied.length) lost.push(`${receipts.length} receipts, ${this.copied.length} copies`);
    for (const { id, turns } of this.growing) {
      const { matches } = await server.call('conversation.find', { session: id, text: `said${id.slice(0, 8)}` });
      if (matches.length !== turns * 2) lost.push(`${id} shows ${matches.length} of ${turns * 2} messages`);
      for (const turn of [1, turns >> 1, turns - 1]) {
        const { total } = await server.call('search.run', { query: `said${id.slice(0, 8)}x${turn}x`, complete: true });
        if (total !== 1) lost.push(`search misses turn ${turn} of ${id}`);
      }
    }
    return lost;
  }
}
