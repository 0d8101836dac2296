import { CircleCheck, Ellipsis, LifeBuoy } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Diagnosis, type Finding, NO_PROBLEMS, verdictWithoutFindings } from '../../../shared/recover';
import { formatCount, listOf, plural } from '../../../shared/words';
import { call } from '../../data/api';
import { markStale } from '../../data/queries';
import { Button } from '../../ui/Button';
import { Emblem } from '../../ui/Emblem';
import { Menu, MenuItem } from '../../ui/Menu';
import { copyText, showFailure } from '../../ui/toasts';
import { type Arrangement, countSessions } from './arrange';
import { restoreEverything } from './BackupRow';
import { fix, naming, sendingTo, useIsFixing, withScreenChoices } from './fix';
import { SearchSystemBackupsItem } from './SystemBackups';
import { chooseFolderToSearch, openRecovery } from './store';

function headlineOf(diagnosis: Diagnosis, { gone, unfixable, atRisk }: Arrangement): string {
  if (diagnosis.count > 0) return `${plural(diagnosis.count, 'session')} can be recovered`;
  if (gone.length > 0) return `${plural(countSessions(gone), 'session has', 'sessions have')} lost messages`;
  if (unfixable.length > 0) return 'Nothing more can be recovered from here';
  if (diagnosis.otherComputers.length > 0) return 'No sessions on this computer';
  return atRisk.length > 0 ? 'Some sessions are at risk' : verdictWithoutFindings(diagnosis);
}

function checkedWords({ checked: { profiles, sessions, backups, running } }: Diagnosis): string {
  const counts = Object.entries({ session: sessions - running, account: profiles, backup: backups });
  const checked = listOf(counts.flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])));
  const later =
    running > 0 ? ` ${plural(running, 'running session')} will be checked once Claude Code has closed.` : '';
  return checked === '' ? `There is nothing to check.${later}` : `Checked ${checked}.${later}`;
}

function summaryOf(diagnosis: Diagnosis, { safe }: Arrangement): string {
  if (diagnosis.backupOnly.isWiped) return 'Claude’s folders were emptied, but you have a backup.';
  if (diagnosis.count === 0 && diagnosis.otherComputers.length > 0)
    return 'Your backup has sessions from another computer.';
  if (diagnosis.count === 0) return checkedWords(diagnosis);
  const count = countSessions([...safe.values()].flat());
  const promise = 'Originals are kept, and you can undo.';
  if (count === 0 || count === diagnosis.count) return promise;
  return `${formatCount(count)} ${count === 1 ? 'needs' : 'need'} nothing from you. ${promise}`;
}

function copyDiagnostics(): void {
  call('recover.diagnostics', {}).then(
    (report) => copyText(report, 'Copied, with no titles, text, addresses or paths in it'),
    showFailure,
  );
}

interface RecoveryHeadProps {
  diagnosis: Diagnosis;
  arrangement: Arrangement;
  ticked: Finding[];
  /** The list is about to change, so it must not be acted on. */
  isOutdated: boolean;
  /** False while the screen itself has the buttons for looking elsewhere. */
  offersSearches: boolean;
}

export function RecoveryHead({
  diagnosis,
  arrangement,
  ticked,
  isOutdated,
  offersSearches,
}: RecoveryHeadProps): ReactNode {
  const { safe, onlyAccount } = arrangement;
  const { isWiped } = diagnosis.backupOnly;
  const isFixing = useIsFixing();
  const headline = headlineOf(diagnosis, arrangement);
  const ofUnknownOrigin = ticked.filter(({ choice }) => choice?.kind === 'profile');
  const request = { ...naming(ticked), ...(onlyAccount && sendingTo(onlyAccount.id, ofUnknownOrigin)) };
  const canFix = ticked.length > 0 && !isFixing && !isOutdated;
  const moreButton = <Button icon={Ellipsis} aria-label="More" title="More" />;
  return (
    <div className="page-head recovery-head">
      {headline === NO_PROBLEMS ? <Emblem icon={CircleCheck} tone="good" /> : <Emblem icon={LifeBuoy} tone="warn" />}
      <div className="grow">
        <h1 tabIndex={-1}>{headline}</h1>
        <p className="soft">
          {summaryOf(diagnosis, arrangement)}
          {!diagnosis.isComplete && ' Still reading your sessions, so more may be found.'}
        </p>
      </div>
      {onlyAccount && ofUnknownOrigin.length > 0 && (
        <p className="soft recovery-destination">Adds to {onlyAccount.name}</p>
      )}
      {safe.size > 0 && (
        <Button look={isWiped ? 'plain' : 'primary'} disabled={!canFix} onClick={() => fix(request, ticked)}>
          Fix {plural(countSessions(ticked), 'session')}
        </Button>
      )}
      {isWiped && (
        <Button look="primary" onClick={restoreEverything}>
          Restore from backup…
        </Button>
      )}
      <Menu trigger={moreButton} align="end">
        {canFix && (
          <MenuItem onChoose={() => openRecovery('What Fix will change', [], withScreenChoices(request))}>
            Show what Fix will change…
          </MenuItem>
        )}
        {offersSearches && <SearchSystemBackupsItem />}
        {offersSearches && <MenuItem onChoose={chooseFolderToSearch}>Look in a folder…</MenuItem>}
        <MenuItem onChoose={() => markStale('recover.diagnose')}>Check again</MenuItem>
        <MenuItem onChoose={copyDiagnostics}>Copy diagnostics</MenuItem>
      </Menu>
    </div>
  );
}
