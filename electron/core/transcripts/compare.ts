import { parseObject, textOf } from '../../../shared/json';
import { readChunks } from '../files/read';
import { sniffEncoding } from '../files/text';

/** How the first stands against the second. */
export type Containment = 'same' | 'ahead' | 'behind' | 'diverged';

export function compareIds(first: Iterable<string>, second: Iterable<string>): Containment {
  const [a, b] = [new Set(first), new Set(second)];
  const hasOwn = [...a].some((id) => !b.has(id));
  const lacksSome = [...b].some((id) => !a.has(id));
  if (hasOwn) return lacksSome ? 'diverged' : 'ahead';
  return lacksSome ? 'behind' : 'same';
}

async function messageIdsIn(file: string): Promise<Set<string>> {
  const ids = new Set<string>();
  const take = (line: string): void => {
    const uuid = textOf(parseObject(line.replace(/^\0+|\0+$/g, ''))?.uuid);
    if (uuid) ids.add(uuid);
  };
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let rest = '';
  for await (const chunk of readChunks(file)) {
    decoder ??= new TextDecoder(sniffEncoding(chunk).replace('-bom', ''));
    const lines = (rest + decoder.decode(chunk, { stream: true })).split('\n');
    rest = lines.pop() ?? '';
    lines.forEach(take);
  }
  take(rest);
  return ids;
}

/** By the messages they hold: size and mtime say nothing about which has more. */
export async function compareTranscripts(first: string, second: string): Promise<Containment> {
  return compareIds(await messageIdsIn(first), await messageIdsIn(second));
}
