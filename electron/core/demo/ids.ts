import { createHash } from 'node:crypto';

/** The same seed gives the same id, so that sample data and screenshots can be reproduced. */
export function sampleUuid(seed: string): string {
  const hex = createHash('sha256').update(seed).digest('hex');
  return [hex.slice(0, 8), hex.slice(8, 12), `4${hex.slice(13, 16)}`, `a${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    '-',
  );
}
