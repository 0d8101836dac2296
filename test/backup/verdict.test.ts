import { expect, test } from 'vitest';
import { verdictOf } from '../../renderer/features/backup/verdict/verdict';
import { T0 } from '../support/machine.mjs';

const DAY = 86_400_000;

const kept = (safe, damaged = 0, unknown = 0) => ({ safe, damaged, unknown });

function verdictWith({ status = {}, counts = {}, ...facts }) {
  const { tone, sentence, aside, fix } = verdictOf({
    status: {
      problem: null,
      automatic: true,
      automaticProblem: null,
      backedUpAt: T0,
      damagedFiles: 0,
      acceptedFiles: 0,
      encryption: { state: 'off' },
      ...status,
    },
    protection: { present: 3, protected: 3, damaged: 0, unknown: 0, inBackupOnly: 0, offloaded: kept(0), ...counts },
    place: 'other_disk',
    hasUnreadable: false,
    now: T0,
    ...facts,
  });
  return [tone, sentence, aside, fix].filter(Boolean).join(' | ');
}

const away = { reason: 'vault_unreachable' };
const none = { present: 0, protected: 0 };

test.each([
  [{}, 'good | All 3 sessions on this computer are backed up'],
  [{ place: 'synced' }, 'good | All 3 sessions on this computer are backed up'],
  [{ counts: { present: 1, protected: 1 } }, 'good | Your session on this computer is backed up'],
  [{ status: { automatic: false }, now: T0 + 90 * DAY }, 'good | All 3 sessions on this computer are backed up'],
  [{ place: 'same_disk' }, 'warn | All 3 sessions are backed up, but only on the same disk | choose_folder'],
  [{ status: { automatic: null } }, 'warn | All 3 sessions are backed up, but new work will not be | turn_on'],
  [{ counts: { protected: 2 } }, 'warn | 1 of 3 sessions is not fully backed up yet | back_up'],
  [{ counts: { protected: 1 }, now: T0 + DAY }, 'warn | 2 of 3 sessions are not fully backed up yet | back_up'],
  [
    { counts: { protected: 1 }, now: T0 + 5 * DAY },
    'bad | Backups have stopped: the last full one was 5 days ago | back_up',
  ],
  [
    { counts: { protected: 1 }, status: { automaticProblem: {} } },
    'bad | The last backup had a problem, and 2 of 3 sessions are not fully backed up | back_up',
  ],
  [{ status: { automaticProblem: {} } }, 'warn | The last backup had a problem | back_up'],
  [{ counts: { protected: 0 }, status: { backedUpAt: null } }, 'bad | Your 3 sessions are not backed up | back_up'],
  [
    { counts: { present: 1, protected: 0 }, status: { backedUpAt: null } },
    'bad | Your session is not backed up | back_up',
  ],
  [{ status: { problem: away } }, 'bad | Backups have stopped: their folder cannot be reached | choose_folder'],
  [
    { status: { problem: {} }, protection: undefined },
    'bad | Backups have stopped: their folder cannot be used | choose_folder',
  ],
  [{ counts: { protected: 1, damaged: 2 } }, 'bad | 2 of 3 sessions have a damaged backup | repair'],
  [{ status: { damagedFiles: 1 } }, 'bad | Some of your backups are damaged | repair'],
  [{ counts: { protected: 2, unknown: 1 } }, 'warn | 1 of 3 sessions could not be checked | check'],
  [{ hasUnreadable: true }, 'warn | Some of your backups cannot be read | check'],
  [{ counts: { ...none, inBackupOnly: 2 } }, 'warn | 2 sessions are in the backup only'],
  [
    { status: { encryption: { state: 'locked' } }, hasUnreadable: true },
    'warn | Some of your backups need their passphrase | unlock',
  ],
  [
    { counts: { inBackupOnly: 2, offloaded: kept(2) } },
    'good | All 3 sessions on this computer are backed up | 2 more sessions are kept in the backup only',
  ],
  [
    { counts: { inBackupOnly: 1, offloaded: kept(1) }, place: 'same_disk' },
    'warn | All 3 sessions are backed up, but only on the same disk | 1 more session is kept in the backup only | choose_folder',
  ],
  [{ counts: { ...none, inBackupOnly: 2, offloaded: kept(2) } }, 'good | Your 2 sessions are kept in the backup only'],
  [
    { counts: { ...none, inBackupOnly: 1, offloaded: kept(1) }, place: 'same_disk' },
    'warn | Your session is kept in the backup only, on the same disk | choose_folder',
  ],
  [
    { counts: { inBackupOnly: 1, offloaded: kept(1, 1) } },
    'bad | Some of your backups are damaged | 2 more sessions are kept in the backup only, 1 with damage | repair',
  ],
  [
    { counts: { offloaded: kept(0, 0, 1) } },
    'warn | Some of your backups cannot be read | 1 more session is kept in the backup only | check',
  ],
  [
    { counts: { offloaded: kept(0, 1) }, status: { acceptedFiles: 1 } },
    'good | All 3 sessions on this computer are backed up | 1 more session is kept in the backup only, 1 with damage',
  ],
  [{ counts: none }, 'none | There are no sessions on this computer to back up'],
  [{ protection: undefined }, 'none | Checking your backups…'],
  [{ place: undefined }, 'none | Checking your backups…'],
])('the verdict on %j is "%s"', (facts, verdict) => {
  expect(verdictWith(facts)).toBe(verdict);
});
