import { countWithVerb, type Detector } from '../detector';
import { pendingMigrations } from '../remedies/migrations';

export const staleCopy: Detector = {
  // A session that has a fault is fixed where it is before it is migrated.
  defersTo: ['duplicate', 'shrunk_transcript'],
  headline: (count, _section, { context }) =>
    `${countWithVerb(count, 'session', 'is', 'are')} out of date in the ${context.request.to ? 'chosen' : 'signed-in'} account`,
  explanation: 'You continued them in another account, so the copies here are older.',
  action: 'Review and update',
  detect: (context, claimed) =>
    pendingMigrations(context, claimed, 'update', (fromName, toName) => ({
      cause: `${fromName} has a newer copy than ${toName}.`,
      remedy: `The copy in ${toName} will be brought up to date, and keep its own permissions and connectors.`,
      // It brings one account's work into another, which only the user may choose.
      mode: 'request',
    })),
};
