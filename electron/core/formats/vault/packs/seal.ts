import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { sha256, sha256InBackground } from '../format';

// All that a part stores is compressed with Brotli and then sealed: encrypted with AES-256-GCM under a random nonce,
// or with no key only followed by a checksum. Either way a changed bit is noticed before anything is decompressed.

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const checksumFrom = (hash: string): Buffer => Buffer.from(hash, 'hex').subarray(0, TAG_BYTES);
const bodyAndTagOf = (sealed: Buffer): [Buffer, Buffer] => [
  sealed.subarray(0, -TAG_BYTES),
  sealed.subarray(-TAG_BYTES),
];

export function seal(bytes: Buffer, key: Buffer | null): Buffer {
  if (!key) return Buffer.concat([bytes, checksumFrom(sha256(bytes))]);
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce);
  return Buffer.concat([nonce, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
}

/** Null when it was altered or cut, or the key is another. */
export function unseal(sealed: Buffer, key: Buffer | null): Buffer | null {
  if (sealed.length < TAG_BYTES + (key ? NONCE_BYTES : 0)) return null;
  const [body, tag] = bodyAndTagOf(sealed);
  if (!key) return checksumFrom(sha256(body)).equals(tag) ? body : null;
  const decipher = createDecipheriv('aes-256-gcm', key, body.subarray(0, NONCE_BYTES)).setAuthTag(tag);
  const bytes = decipher.update(body.subarray(NONCE_BYTES));
  try {
    decipher.final();
    return bytes;
  } catch {
    return null;
  }
}

// These two leave the checksum to the thread pool. AES is too fast to be worth the trip.

export const sealInBackground = async (bytes: Buffer, key: Buffer | null): Promise<Buffer> =>
  key ? seal(bytes, key) : Buffer.concat([bytes, checksumFrom(await sha256InBackground(bytes))]);

export async function unsealInBackground(sealed: Buffer, key: Buffer | null): Promise<Buffer | null> {
  if (key) return unseal(sealed, key);
  const [body, tag] = bodyAndTagOf(sealed);
  return checksumFrom(await sha256InBackground(body)).equals(tag) ? body : null;
}

const brotliCompress = promisify(zlib.brotliCompress);
const brotliDecompress = promisify(zlib.brotliDecompress);

/** With room for all the output at once, a block makes one trip to the thread pool. */
const roomFor = (length: number): number => length + 1024;

export const compress = (bytes: Buffer, quality: number): Promise<Buffer> =>
  brotliCompress(bytes, {
    chunkSize: roomFor(bytes.length >> 1),
    params: { [zlib.constants.BROTLI_PARAM_QUALITY]: quality, [zlib.constants.BROTLI_PARAM_SIZE_HINT]: bytes.length },
  });

/** Null when it does not decompress to at most `limit` bytes. `expected` is a guess at the size. */
export function decompressSync(compressed: Buffer, limit: number, expected = limit): Buffer | null {
  try {
    return zlib.brotliDecompressSync(compressed, { chunkSize: roomFor(expected), maxOutputLength: limit });
  } catch {
    return null;
  }
}

/** Null when it does not decompress to at most `limit` bytes. */
export const decompress = (compressed: Buffer, limit: number): Promise<Buffer | null> =>
  brotliDecompress(compressed, { chunkSize: roomFor(limit), maxOutputLength: limit }).catch(() => null);
