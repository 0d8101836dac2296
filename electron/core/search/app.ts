import type { SearchResult } from '../../../shared/search';
import type { HandlersFor } from '../handlers';
import { requireProfiles } from '../library/select';
import { expandRecordedPath } from '../platform/system';
import type { Services } from '../services';

export function searchHandlers({
  context,
  store,
  sessions,
  workers,
  index,
}: Services): HandlersFor<'search' | 'usage'> {
  /** With `complete`, waits for the index, and asks again if the question itself showed the cache to be corrupt. */
  async function ask<T>(complete: boolean, question: () => Promise<T>, mayRepeat = true): Promise<T> {
    if (complete) await index.requireComplete();
    else index.requireWorking();
    await sessions.shareWithWorker();
    const { generation } = workers;
    const answer = await question();
    return complete && mayRepeat && generation !== workers.generation ? ask(complete, question, false) : answer;
  }

  return {
    'search.state': () => index.state,
    'search.run': async ({ query, limit, complete, filters }): Promise<SearchResult> => {
      const library = await store.current();
      const profiles = filters.profiles?.flatMap((selector) => requireProfiles(library, selector)).map(({ id }) => id);
      const project = filters.project && expandRecordedPath(context, filters.project);
      return ask(complete, () =>
        workers.query('search', { query, limit, exact: complete, filters: { ...filters, profiles, project } }),
      );
    },
    'usage.get': ({ since, complete }) => ask(complete, () => workers.query('usage', { since })),
  };
}
