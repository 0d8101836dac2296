import { ArrowLeftRight, ChevronRight, ClockAlert, type LucideIcon, Trash2, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FindingGroup, RecoveryKind } from '../../../shared/recover';
import { goTo, startMigration } from '../../data/navigation';
import { Button } from '../../ui/Button';
import { SessionRow, SomeRows, TopicRow } from './rows';
import { openRecovery } from './store';
import { showRows, useRecoveryView } from './view';

const FIRST_ROWS = 8;

const ICONS: Partial<Record<RecoveryKind, LucideIcon>> = {
  deleted: Trash2,
  expiring: ClockAlert,
  other_profile: ArrowLeftRight,
  stale_copy: ArrowLeftRight,
};

/** Findings that Fix leaves alone, as one row that unfolds. Its button opens a review of their own. */
export function GroupRow({ group }: { group: FindingGroup }): ReactNode {
  const { kind, section, headline, explanation, action, findings } = group;
  const name = `${section} ${kind}`;
  const isOpen = useRecoveryView(({ shown }) => Boolean(shown[name]));
  const actions = (
    <>
      <Button
        look="link"
        aria-expanded={isOpen}
        aria-label={`Details: ${headline}`}
        onClick={() => showRows(name, isOpen ? 0 : FIRST_ROWS)}
      >
        Details
        <ChevronRight className="chevron" />
      </Button>
      {kind === 'expiring' && findings.some(({ mode }) => mode === 'none') && (
        <Button onClick={() => goTo('backups')}>Go to Backups</Button>
      )}
      {findings.some(({ mode }) => mode !== 'none') && (
        <Button onClick={() => (kind === 'other_profile' ? startMigration() : openRecovery(headline, findings))}>
          {section === 'lost' ? 'Review…' : action}
        </Button>
      )}
    </>
  );
  // A group that cannot be fixed must not repeat its kind's promise to fix it.
  const detail = section === 'lost' ? (findings[0]?.remedy ?? explanation) : explanation;
  return (
    <TopicRow
      icon={ICONS[kind] ?? Wrench}
      tone={section === 'at_risk' ? 'warn' : 'soft'}
      title={headline}
      detail={detail}
      actions={actions}
    >
      {isOpen && (
        <ul>
          <SomeRows name={name} items={findings} first={FIRST_ROWS}>
            {(finding) => (
              <SessionRow
                key={finding.key}
                finding={finding}
                remark={finding.remedy === detail ? finding.cause : `${finding.cause} ${finding.remedy}`}
              />
            )}
          </SomeRows>
        </ul>
      )}
    </TopicRow>
  );
}
