import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 12;
let sliceStart = performance.now();

/** For loops so tight that an `await` on every round would show. */
export const isOutOfBreath = (): boolean => performance.now() - sliceStart >= SLICE_MS;

/**
 * Lets the event loop run once a time slice is used up. Small files are read synchronously, which is
 * several times faster than the thread pool; awaiting this between them keeps the window responsive.
 */
export async function breathe(): Promise<void> {
  if (!isOutOfBreath()) return;
  await setImmediate();
  sliceStart = performance.now();
}
