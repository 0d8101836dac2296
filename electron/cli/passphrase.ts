import fs from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { AppError, hasReason } from '../../shared/errors';
import { fileError } from '../core/base/files/errors';
import { decodeText } from '../core/base/files/text';

// A passphrase is never taken from a flag, since every user of the computer can read those in the process list.

function nonEmpty(passphrase: string | undefined): string {
  if (passphrase) return passphrase;
  throw new AppError('invalid_input', 'The passphrase is empty.', 'Give one, on the first line if it is in a file.');
}

/** Reads the passphrase from the file's first line. The name `-` means standard input. */
function passphraseIn(file: string): string {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file === '-' ? 0 : file);
  } catch (error) {
    throw fileError(error, 'read', file);
  }
  return nonEmpty(decodeText(bytes).split(/\r?\n/)[0]);
}

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

async function askPassphrase(prompt: string): Promise<string> {
  if (!canAsk())
    throw new AppError('invalid_input', 'There is no terminal to ask for a passphrase on.', 'Use --passphrase-file.');
  const discardedEcho = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: discardedEcho, terminal: true });
  lines.on('SIGINT', () => process.exit(130));
  process.stderr.write(`\r\u001b[K${prompt}: `);
  try {
    return nonEmpty(await lines.question(''));
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}

/** From the file, or typed twice. */
export async function newPassphrase(file: string | undefined): Promise<string> {
  if (file !== undefined) return passphraseIn(file);
  const passphrase = await askPassphrase('Passphrase');
  if (passphrase === (await askPassphrase('Once more'))) return passphrase;
  throw new AppError('invalid_input', 'The two passphrases differ.', 'Nothing was written. Try again.');
}

/** Tries with the file's passphrase, or with none, and asks for one if that turns out to be needed. */
export function withPassphrase<T>(file: string | undefined, attempt: (passphrase?: string) => Promise<T>): Promise<T> {
  return attempt(file === undefined ? undefined : passphraseIn(file)).catch(async (error: unknown) => {
    if (!hasReason(error, 'needs_passphrase') || !canAsk()) throw error;
    return attempt(await askPassphrase('Passphrase'));
  });
}
