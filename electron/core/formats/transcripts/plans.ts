import path from 'node:path';
import { listFolder, readChunks } from '../../base/files/read';
import type { TranscriptFile } from './files';

/** The end of `slug":"`. A search stops at every byte like its first, and `g` is far rarer than `s`. */
const KEY_END = Buffer.from('g":"');
const MAX_PLANS = 50;

export const plansDirOf = (claudeCodeDir: string): string => path.join(claudeCodeDir, 'plans');

/** Adds the slugs that these bytes of a transcript name. A slug is repeated on every line, so a cut one is no loss. */
export function collectPlanSlugs(bytes: Buffer, slugs: Set<string>): void {
  for (let at = bytes.indexOf(KEY_END); at >= 0 && slugs.size < MAX_PLANS; at = bytes.indexOf(KEY_END, at + 1)) {
    const slug = /^slug":"([\w-]+)"/.exec(bytes.toString('latin1', at - 'slu'.length, at + 200))?.[1];
    if (slug) slugs.add(slug);
  }
}

/** The saved plans of a transcript and of its subagents. */
export async function planFilesOf({ path: file, claudeCodeDir }: TranscriptFile): Promise<string[]> {
  const dir = plansDirOf(claudeCodeDir);
  const plans = listFolder(dir).filter((entry) => entry.isFile() && entry.name.endsWith('.md'));
  if (plans.length === 0) return [];
  const slugs = new Set<string>();
  for await (const chunk of readChunks(file)) collectPlanSlugs(chunk, slugs);
  return plans.flatMap(({ name }) => (slugs.has(name.replace(/(-agent-\w+)?\.md$/, '')) ? path.join(dir, name) : []));
}
