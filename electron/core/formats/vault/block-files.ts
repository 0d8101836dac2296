import fs from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { openRegularFile, readBytes } from '../../base/files/read';
import type { BlockPlace } from './part';

/** Gives a block's bytes as they are stored, and throws the system's errors. */
export type FetchBlock = (place: BlockPlace) => Promise<Buffer>;

export function fetchBlockSync({ file, range }: BlockPlace): Buffer {
  if (!range) return readBytes(file);
  const [offset, size] = range;
  const { fd } = openRegularFile(file);
  try {
    const bytes = Buffer.allocUnsafe(size);
    return bytes.subarray(0, fs.readSync(fd, bytes, 0, size, offset));
  } finally {
    fs.closeSync(fd);
  }
}

/** Without this flag, a pipe in the file's place would hold a thread for ever. */
const openFile = (file: string): Promise<FileHandle> =>
  fs.promises.open(file, fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0));

async function fetchFrom(handle: FileHandle, { range }: BlockPlace): Promise<Buffer> {
  if (!range) return handle.readFile();
  const [offset, size] = range;
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(size), 0, size, offset);
  return buffer.subarray(0, bytesRead);
}

export async function fetchBlock(place: BlockPlace): Promise<Buffer> {
  const handle = await openFile(place.file);
  try {
    return await fetchFrom(handle, place);
  } finally {
    await handle.close();
  }
}

/** For many blocks of one file, since opening it costs as much as reading one of them. */
export async function withBlocksOf<T>(file: string, work: (fetch: FetchBlock) => Promise<T>): Promise<T> {
  let opening: Promise<FileHandle> | undefined;
  try {
    return await work(async (place) => {
      opening ??= openFile(file);
      return fetchFrom(await opening, place);
    });
  } finally {
    // A failure to open has reached `work` already.
    await (await opening?.catch(() => undefined))?.close();
  }
}
