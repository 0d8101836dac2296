import { folderName } from '../../../shared/paths';
import { titleOf } from '../../../shared/words';
import { shortId, shortTime, toRow } from '../rows';
import type { Session } from '../session';

export async function sessions({ call, output }: Session, profile: string | undefined): Promise<void> {
  const records = await call('library.records', { profile });
  const { profiles, problems } = await call('library.overview');
  const names = new Map(profiles.map(({ id, name }) => [id, name]));
  await output.result(records.map(toRow), (table) =>
    records.length === 0
      ? ['No sessions.']
      : table(
          ['ID', 'TITLE', 'PROJECT', 'PROFILE', 'LAST USED (UTC)', ''],
          records.map((record) => [
            shortId(record.id),
            record.damage ? '(damaged record)' : titleOf(record),
            folderName(record.project ?? ''),
            names.get(record.profileId) ?? record.profileKey,
            shortTime(record.lastActivity),
            record.archived ? 'archived' : '',
          ]),
          1,
        ),
  );
  for (const { message, remediation } of problems) output.notice(`${message} ${remediation}`);
}
