import path from 'node:path';
import { unique } from '../../../../../shared/collections';
import type { JournalGroup } from '../../../changes/journal-format';
import type { Ledger } from '../../../changes/ledger';
import type { OffloadMark } from '../../../formats/vault/offload-note';
import type { ListedSession } from '../../../model/library/session-views';

interface Offload {
  group: JournalGroup;
  /** The receipt of the change that brought it back, while it is back. */
  returnedBy?: string;
  /** The receipt of the undo that took it away again. */
  undoneBy?: string;
}

/** By transcript id: the offloads whose session a change brought back, and this undo of that change took away again. */
function offloadsRenewedBy(ledger: Ledger, undo: string): Map<string, JournalGroup> {
  const offloads = new Map<string, Offload>();
  for (const journal of ledger.journals.toReversed()) {
    const { groups, undoes, follows } = journal.intent;
    const receipt = follows ?? journal.paths.id;
    for (const group of groups.filter((_, at) => journal.isDone(at))) {
      for (const id of unique(group.targets.flatMap((one) => (one.role === 'transcript' && one.transcriptId) || []))) {
        const known = offloads.get(id);
        if (group.item?.action === 'offload') offloads.set(id, { group });
        else if (known && !known.returnedBy) offloads.set(id, { group: known.group, returnedBy: receipt });
        else if (known && known.returnedBy === undoes?.receipt)
          offloads.set(id, { group: known.group, undoneBy: receipt });
      }
    }
  }
  return new Map([...offloads].flatMap(([id, { group, undoneBy }]) => (undoneBy === undo ? [[id, group]] : [])));
}

/** The marks of the sessions that this undo has left in the backup only, as they were before they were brought back. */
export function marksAfterUndo(ledger: Ledger, undo: string, sessions: ListedSession[], time: number): OffloadMark[] {
  const offloads = offloadsRenewedBy(ledger, undo);
  return sessions.flatMap(({ view: { cliSessionId: transcriptId, backupOnly, records } }) => {
    const targets = transcriptId && offloads.get(transcriptId)?.targets;
    if (!transcriptId || !targets || !backupOnly || records.length > 0) return [];
    const recordFiles = targets.flatMap(({ role, path: file }) => (role === 'record' ? file : []));
    const transcriptIds = targets.flatMap((target) => target.transcriptId ?? []);
    return {
      transcriptId,
      ids: unique([...recordFiles.map((file) => path.basename(file, '.json')), ...transcriptIds]),
      profiles: unique(recordFiles.map((file) => file.split(path.sep).slice(-3, -1).join('/'))),
      time,
    };
  });
}
