import { withTilde } from '../../../../shared/paths';
import { plural } from '../../../../shared/words';
import type { Group } from '../../changes/plan';
import { realPathOf } from '../../files/read';
import { type Found, groupOf, type Kind, type Remedy } from '../kind';
import { orphansIn } from '../orphans';
import { formerProfiles, offerToRelist } from '../relist';

const LASTING_CURE = 'To end it, quit Desktop and put a real folder in the link’s place.';

async function rebuildAll(offers: Omit<Found, 'cause'>[]): Promise<Remedy> {
  const shared: Group[] = [];
  for (const offer of offers)
    if (offer.plan) shared.push(groupOf(`linked_profile:${offer.id}`, offer, await offer.plan()));
  return { steps: [], shared };
}

export const linkedProfile: Kind = {
  name: 'linked_profile',
  headline: (count) => `Claude Desktop cannot save new sessions in ${plural(count, 'profile')}`,
  explanation:
    'The profile’s folder is a symbolic link. Desktop reads through it, but every save fails without a word.',
  action: 'Review and rebuild',
  async *detect(scene) {
    for (const profile of scene.library.profiles.filter(({ isLink }) => isLink)) {
      const offers = (await orphansIn(scene))
        .filter(
          ({ standing, traces }) =>
            standing === 'lost' && formerProfiles(scene, traces).every(({ key }) => key === profile.key),
        )
        .flatMap((orphan) => offerToRelist(scene, orphan, [profile]) ?? []);
      yield {
        ...{
          id: profile.key,
          cliSessionId: null,
          title: profile.name,
          project: null,
          lastActivity: null,
          profileId: profile.id,
        },
        section: 'at_risk',
        cause: `Its folder is a link to ${withTilde(realPathOf(profile.dir), scene.context.homeDir)}, so new sessions vanish when Desktop restarts.`,
        ...(offers.length > 0
          ? {
              mode: 'request',
              remedy: `${plural(offers.length, 'missing session')} can be rebuilt there. ${LASTING_CURE}`,
              plan: () => rebuildAll(offers),
            }
          : { mode: 'none', remedy: LASTING_CURE }),
      };
    }
  },
};
