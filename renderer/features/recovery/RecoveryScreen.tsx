import './recovery.css';
import { FolderSearch } from 'lucide-react';
import { type ReactNode, useEffect, useMemo } from 'react';
import { isVaultShut, type Problem } from '../../../shared/errors';
import { withTilde } from '../../../shared/paths';
import { type Diagnosis, describeSystemBackups, type FindingGroup, sessionIdOf } from '../../../shared/recover';
import { plural } from '../../../shared/words';
import { findMyBackups } from '../../data/dialogs';
import { useOverview } from '../../data/library';
import { goTo } from '../../data/navigation';
import { markStale } from '../../data/queries';
import { Button } from '../../ui/Button';
import { Empty, Failure, Loading } from '../../ui/Empty';
import { Notice, ProblemNotice } from '../../ui/Notice';
import { ProblemFix } from '../../ui/ProblemFix';
import { arrange } from './arrange';
import { BackupRow, ShutBackupRow } from './BackupRow';
import { type DiagnosisAnswer, useDiagnosis } from './diagnosis';
import { FixOutcome } from './FixOutcome';
import { useIsFixing } from './fix';
import { GoneSessions } from './GoneSessions';
import { GroupRow } from './GroupRow';
import { OtherComputers } from './OtherComputers';
import { DoubtQuestion, Questions } from './Questions';
import { RecoveryHead } from './RecoveryHead';
import { Section, SomeRows } from './rows';
import { SafeFixes } from './SafeFixes';
import { SearchSystemBackupsButton, SystemBackupsProblem, useSystemBackups } from './SystemBackups';
import { chooseFolderToSearch, stopSearchingFolder, useRecovery } from './store';
import { useRecoveryView } from './view';

const FIRST_PROBLEMS = 10;
const FIRST_DOUBTS = 5;

const diagnoseAgain = (): void => markStale('recover.diagnose');

function NoFindings({ hasSessions }: { hasSessions: boolean }): ReactNode {
  // With sessions and nothing wrong, other disks are left asleep until the user asks.
  const backups = useSystemBackups(undefined, !hasSessions);
  return (
    <Empty icon={FolderSearch} title={hasSessions ? 'Still missing a session?' : 'No sessions on this computer'}>
      <p>A backup of yours, a system backup or an old disk may have {hasSessions ? 'it' : 'them'}.</p>
      {backups && <p>{describeSystemBackups(backups)}</p>}
      {!hasSessions && <SystemBackupsProblem />}
      <div className="row">
        <SearchSystemBackupsButton backups={backups} />
        <Button onClick={chooseFolderToSearch}>Look in a folder…</Button>
        {hasSessions ? (
          <Button onClick={() => goTo('backups')}>Open Backups</Button>
        ) : (
          <Button onClick={findMyBackups}>Find my backups…</Button>
        )}
      </div>
    </Empty>
  );
}

function Unchecked({ problems }: { problems: Problem[] }): ReactNode {
  const locked = problems.find(({ reason }) => reason === 'vault_locked');
  return (
    <Notice tone="warn" actions={locked && <ProblemFix problem={locked} />}>
      <p>{plural(problems.length, 'item')} could not be read, so there may be more to recover than is shown.</p>
      <details className="details recovery-problems">
        <summary>Details</summary>
        <ul className="stack">
          <SomeRows name="problems" items={problems} first={FIRST_PROBLEMS}>
            {({ message, remediation, detail }) => (
              <li key={message}>
                {message} <span className="soft">{remediation}</span>
                {detail && <div className="faint">{detail}</div>}
              </li>
            )}
          </SomeRows>
        </ul>
      </details>
    </Notice>
  );
}

function Notices({ diagnosis, problem, isOutdated }: DiagnosisAnswer): ReactNode {
  const { homeDir } = useOverview();
  const { lookIn, systemBackups } = useRecovery();
  const isLooking = lookIn !== undefined || systemBackups !== undefined;
  const stopLooking = (
    <Button look="link" onClick={stopSearchingFolder}>
      Stop looking there
    </Button>
  );
  return (
    <>
      {isLooking && !problem && (
        <Notice tone="info" icon={FolderSearch} actions={stopLooking}>
          {isOutdated ? 'Searching' : 'This includes what was found in'}{' '}
          {lookIn === undefined ? systemBackups : <span className="path">{withTilde(lookIn, homeDir)}</span>}. Nothing
          there will be changed.
        </Notice>
      )}
      {problem && <ProblemNotice problem={problem} actions={isLooking && stopLooking} />}
      {diagnosis && diagnosis.problems.length > 0 && <Unchecked problems={diagnosis.problems} />}
    </>
  );
}

const rowsOf = (groups: FindingGroup[]): ReactNode =>
  groups.map((group) => <GroupRow key={group.kind} group={group} />);

/** Puts the list back where it was, and notes where it is when the user leaves or reloads. */
function keepScroll(list: HTMLElement | null): (() => void) | undefined {
  if (!list) return undefined;
  const remember = (): void => void useRecoveryView.setState({ scrollTop: list.scrollTop });
  list.scrollTop = useRecoveryView.getState().scrollTop;
  addEventListener('pagehide', remember);
  return () => {
    remember();
    removeEventListener('pagehide', remember);
  };
}

function Findings({ diagnosis, problem, isOutdated }: DiagnosisAnswer & { diagnosis: Diagnosis }): ReactNode {
  const { profiles } = useOverview();
  const isFixing = useIsFixing();
  const untickedIds = useRecoveryView((view) => view.unticked);
  const unticked = useMemo(() => new Set(untickedIds), [untickedIds]);
  const arrangement = useMemo(() => arrange(diagnosis, profiles), [diagnosis, profiles]);
  const { safe, onlyAccount, questions, gone, unfixable, atRisk, doubts, optional, backupOnly } = arrangement;
  const { isWiped } = diagnosis.backupOnly;
  const { otherComputers } = diagnosis;
  const ticked = [...safe.values()].flat().filter((finding) => !unticked.has(sessionIdOf(finding)));
  const damaged = diagnosis.backupOnly.damaged.filter((id) => backupOnly.includes(id)).length;
  const isShut = backupOnly.length > 0 && diagnosis.problems.some(isVaultShut);
  const backupRow = backupOnly.length > 0 && !isShut && (
    <BackupRow count={backupOnly.length} damaged={damaged} isWiped={isWiped} />
  );
  // A check that has just failed is one more thing that could not be read.
  const judged = problem ? { ...diagnosis, problems: [problem] } : diagnosis;
  const hasFindings = diagnosis.groups.length > 0 || backupOnly.length > 0 || otherComputers.length > 0;
  return (
    <div className="page recovery">
      <RecoveryHead
        diagnosis={judged}
        arrangement={arrangement}
        ticked={ticked}
        isOutdated={isOutdated}
        offersSearches={hasFindings}
      />
      <div ref={keepScroll} className="page-body">
        <Notices diagnosis={diagnosis} problem={problem} isOutdated={isOutdated} />
        <fieldset className="stack recovery-findings" disabled={isFixing}>
          {isShut && (
            <Section heading="Could not be checked">
              <ShutBackupRow count={backupOnly.length} />
            </Section>
          )}
          {isWiped && <Section heading="In your backup">{backupRow}</Section>}
          {otherComputers.length > 0 && (
            <OtherComputers computers={otherComputers} isMain={!isWiped && safe.size === 0} />
          )}
          <SafeFixes safe={safe} onlyAccount={onlyAccount} unticked={unticked} />
          <Questions questions={questions} />
          <GoneSessions findings={gone} />
          {unfixable.length > 0 && <Section heading="Cannot be fixed from here">{rowsOf(unfixable)}</Section>}
          {atRisk.length > 0 && <Section heading="At risk">{rowsOf(atRisk)}</Section>}
          {(optional.length + doubts.length > 0 || (backupRow && !isWiped)) && (
            <Section heading="If you want them">
              {!isWiped && backupRow}
              {rowsOf(optional)}
              <SomeRows name="doubts" items={doubts} first={FIRST_DOUBTS}>
                {(finding) => <DoubtQuestion key={finding.key} finding={finding} />}
              </SomeRows>
            </Section>
          )}
        </fieldset>
        {!hasFindings && <NoFindings hasSessions={diagnosis.checked.sessions > 0 || judged.problems.length > 0} />}
      </div>
      <FixOutcome />
    </div>
  );
}

export function RecoveryScreen(): ReactNode {
  const { diagnosis, problem, isOutdated } = useDiagnosis();
  // Not everything that a diagnosis reads is watched, so opening the screen checks again.
  useEffect(diagnoseAgain, []);
  if (diagnosis) return <Findings diagnosis={diagnosis} problem={problem} isOutdated={isOutdated} />;
  if (!problem) return <Loading>Checking your sessions…</Loading>;

  function retry(): void {
    // The folder that the user chose may be the cause.
    stopSearchingFolder();
    diagnoseAgain();
  }

  return <Failure isPage problem={problem} onRetry={retry} />;
}
