import './backups.css';
import type { ReactNode } from 'react';
import { type BackupsTab, openBackups, useNavigation } from '../../data/navigation';
import { useCall } from '../../data/queries';
import { Tabs } from '../../ui/Tabs';
import { BackupNotices } from './BackupNotices';
import { useBackupStatus } from './store';
import { useOffersRestore } from './timeline/restore-offer';
import { TimelineTab } from './timeline/TimelineTab';
import { VerdictHead } from './verdict/VerdictHead';

export interface BackupsTabSpec {
  id: BackupsTab;
  label: string;
  /** It fills a column that has the page's margins and scrolls when it must. It is drawn also with no backups. */
  Content(): ReactNode;
  /** Its own button is the screen's primary one, so the verdict's is plain. */
  hasPrimary?: boolean;
}

const TIMELINE: BackupsTabSpec = { id: 'timeline', label: 'Timeline', Content: TimelineTab };

export function BackupsScreen({ moreTabs = [] }: { moreTabs?: BackupsTabSpec[] }): ReactNode {
  const tabs = [TIMELINE, ...moreTabs] as const;
  const status = useBackupStatus();
  const unreadable = useCall('backup.timeline').data?.problems ?? [];
  const chosen = useNavigation((state) => state.backupsTab);
  const tab = tabs.find(({ id }) => id === chosen) ?? tabs[0];
  const hasPrimary = useOffersRestore() || tab.hasPrimary;

  return (
    <div className="page backups">
      <div className="page-head">
        {status && <VerdictHead status={status} hasUnreadable={unreadable.length > 0} isMain={!hasPrimary} />}
        {!status?.problem && <BackupNotices unreadable={unreadable} />}
      </div>
      <Tabs label="Backups" tabs={tabs.map(({ id, label }) => [id, label])} value={tab.id} onChange={openBackups}>
        <tab.Content />
      </Tabs>
    </div>
  );
}
