import { randomUUID } from 'node:crypto';
import type { Library } from '../../../model/library/model';
import type { RestoreJob } from './context';

// Copying the library to the vault's worker is a third of a comparison, and the timeline compares one backup after
// another. So the worker keeps the last library, and is sent only its name while that stays the same.

export type JobNamingLibrary = Omit<RestoreJob, 'library'> & { libraryName: string; library?: RestoreJob['library'] };

const names = new WeakMap<Library, string>();
let kept: { name: string; library: RestoreJob['library'] } | undefined;

/** The main thread's side. `ask` gives null when the worker lacks the library, which is then sent along. */
export async function askNamingLibrary<Answer>(
  library: Library,
  job: RestoreJob,
  ask: (job: JobNamingLibrary) => Promise<Answer | null>,
): Promise<Answer> {
  const known = names.get(library);
  const libraryName = known ?? randomUUID();
  names.set(library, libraryName);
  const answer = known === undefined ? null : await ask({ ...job, library: undefined, libraryName });
  return answer ?? ((await ask({ ...job, libraryName })) as Answer);
}

/** The worker's side. */
export function withNamedLibrary({ libraryName, library, ...job }: JobNamingLibrary): RestoreJob | null {
  if (library) kept = { name: libraryName, library };
  return kept?.name === libraryName ? { ...job, library: kept.library } : null;
}
