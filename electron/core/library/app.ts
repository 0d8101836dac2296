import type { HandlersFor } from '../handlers';
import type { Services } from '../services';
import { copiesIn, newestFirst, rowOf } from './model';
import { overviewOf, requireDesktopData } from './overview';
import { requireProfiles } from './select';
import { sessionsOf, sessionView } from './sessions';

export function libraryHandlers({ context, store, activity, watcher }: Services): HandlersFor<'library' | 'activity'> {
  return {
    'library.overview': async () => overviewOf(context, await store.current()),
    'library.profiles': async () => {
      const library = await store.current();
      requireDesktopData(library);
      return overviewOf(context, library);
    },
    'library.sessions': async () => {
      const library = await store.current();
      return sessionsOf(library).map((session) => sessionView(library, session));
    },
    'library.records': async ({ profile }) => {
      const library = await store.current();
      requireDesktopData(library);
      const profiles = profile === undefined ? library.profiles : requireProfiles(library, profile);
      return profiles.flatMap((one) => copiesIn([one]).sort(newestFirst).map(rowOf));
    },
    'library.watchState': () => watcher?.state ?? { mode: 'events' },
    'activity.get': () => activity.check(),
  };
}
