import type { Protection } from '../../../../shared/backup';
import { countsHereAs } from '../../../../shared/computers';
import type { BackupSafety } from '../../model/library/backup-safety';
import type { ListedSession } from '../../model/library/session-views';

export async function countProtected(safety: BackupSafety, sessions: ListedSession[]): Promise<Protection> {
  const offloaded = { safe: 0, damaged: 0, unknown: 0 };
  const counts: Protection = { present: 0, protected: 0, damaged: 0, unknown: 0, inBackupOnly: 0, offloaded };
  for (const session of sessions) {
    const kind = countsHereAs(session.view);
    if (kind === 'elsewhere' || kind === 'remains') continue;
    if (kind === 'present') {
      counts.present++;
      const answer = await safety.ofSession(session);
      if (answer !== 'not_backed_up') counts[answer === 'safe' ? 'protected' : answer]++;
      continue;
    }
    const answer = await safety.ofFile(session.files.transcripts.at(-1) ?? '');
    if (answer === 'safe') counts.inBackupOnly++;
    if (kind === 'offloaded') offloaded[answer === 'not_backed_up' ? 'unknown' : answer]++;
  }
  return counts;
}
