import { ErasedMatcher } from '../../formats/erasures/erased-ids';
import { readEraseNotes, stillErased } from '../../formats/erasures/log';
import { maySyncYet } from '../../formats/vault/late-sync';
import type { VaultLocation } from '../../formats/vault/location';
import { withVaultLock } from '../../formats/vault/lock';
import { currentVaultIndex } from '../../model/current-vault';
import { editOfHistories, historiesIn } from './stored-history';
import { eraseFromPart } from './vault';

// When two computers erase from one prompt history at once, each stores it without its own session's lines, and so with
// the other's. Only the computer that erased a session knows its id, so each looks again for as long as a sync can be late.

/** No session's files go, since another computer may by now keep that session in the backup only. */
const NO_SESSION = new ErasedMatcher();

/** Takes erased prompts out of the histories that are older than their erase, and have arrived since. */
export function eraseLatePrompts(location: VaultLocation): Promise<void> {
  return withVaultLock(location, async () => {
    const { notes } = readEraseNotes(location.dataDir);
    for (const note of notes.filter(({ startedAt }) => maySyncYet(startedAt, Date.now()))) {
      const index = currentVaultIndex(location);
      for (const part of index.problem ? [] : index.parts.filter(({ problems }) => problems.length === 0)) {
        const histories = historiesIn(index, part).filter(({ mtime }) => mtime <= note.startedAt);
        const prepareEdit = editOfHistories(histories, new ErasedMatcher(stillErased(note)));
        const trial = await prepareEdit(async () => {});
        if (histories.some((version) => trial(version) !== version))
          await eraseFromPart(index, part, { matcher: NO_SESSION, prepareEdit, waits: true });
      }
    }
  });
}
