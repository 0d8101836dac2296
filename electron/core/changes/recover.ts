import fs from 'node:fs';
import { type Problem, toProblem } from '../../../shared/errors';
import { finishJournal } from './finish';
import { Journal, JournalPaths, listJournalIds } from './journal';

export function unfinishedJournals(dataDir: string): JournalPaths[] {
  return listJournalIds(dataDir)
    .map((id) => new JournalPaths(dataDir, id))
    .filter((paths) => !paths.isFinished);
}

/** Settles every change that was interrupted. Call with the lock held: without it, one may simply be running. */
export async function recoverInterrupted(dataDir: string): Promise<{ recovered: string[]; problems: Problem[] }> {
  const recovered: string[] = [];
  const problems: Problem[] = [];
  for (const paths of unfinishedJournals(dataDir)) {
    try {
      const journal = Journal.read(paths);
      if (journal) {
        await finishJournal(journal, 'recovered');
        recovered.push(paths.id);
      } else {
        fs.rmSync(paths.pending, { force: true });
        fs.rmdirSync(paths.dir);
      }
    } catch (error) {
      problems.push(toProblem(error));
    }
  }
  return { recovered, problems };
}
