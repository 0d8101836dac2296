import { type ReactNode, useMemo } from 'react';
import type { ApplyResult } from '../../../shared/changes';
import { groupBy } from '../../../shared/collections';
import type { RecoverPreview } from '../../../shared/recover';
import { formatCount, titleOf } from '../../../shared/words';
import { Finished } from '../../review/Finished';
import { ReviewDialog } from '../../review/ReviewDialog';
import { ReviewPanel } from '../../review/ReviewPanel';
import { useRestartAdvice } from '../../review/restart-advice';
import type { SkipSection } from '../../review/rows';
import { applyPlan } from '../../review/stage';
import { useAdjustableReview } from '../../review/useReview';
import { Choices } from './Choices';
import { NextStep, writesRecords } from './NextStep';
import { closeRecovery, type OpenRecovery, useRecovery } from './store';

type SkipWords = Pick<SkipSection, 'heading' | 'why'>;

const SKIP_WORDS: Record<string, SkipWords | undefined> = {
  choice: { heading: 'waiting for your choice', why: 'Choose above to include them.' },
  guess: { heading: 'only guessed', why: 'Recover will ask you about each one.' },
  later: { heading: 'to be fixed next', why: 'Another fix here changes the same files.' },
};
const OTHER_SKIP_WORDS: SkipWords = { heading: 'cannot be fixed now', why: 'Each says why.' };

function skipSections({ skipped }: RecoverPreview): SkipSection[] {
  const byCause = groupBy(skipped, ({ reason, finding }) => (reason === 'waits' ? finding.mode : reason));
  return [...byCause].map(([cause, skips]) => {
    const { heading, why } = SKIP_WORDS[cause] ?? OTHER_SKIP_WORDS;
    return {
      key: cause,
      heading: `${formatCount(skips.length)} ${heading}`,
      why,
      entries: skips.map(({ finding, detail }) => ({
        key: finding.key,
        title: titleOf(finding),
        detail,
      })),
    };
  });
}

interface ActionWords {
  verb: string;
  actionFor(sessions: string): string;
  /** Takes the place of the receipt's own sentence. */
  summary?: string;
}

/** A change that brings no session back must not say that it does. */
function actionWordsOf({ findings }: RecoverPreview): ActionWords {
  if (findings.every(({ kind }) => kind === 'expiring'))
    return {
      verb: 'changed',
      actionFor: () => 'Change the setting',
      summary: 'Claude Code now keeps its sessions longer',
    };
  if (findings.every(({ kind, section }) => kind === 'damaged_record' && section === 'lost'))
    return { verb: 'set aside', actionFor: () => 'Set aside', summary: 'What was damaged is set aside' };
  return { verb: 'recovered', actionFor: (sessions) => `Recover ${sessions}` };
}

function Recovered({ result, preview }: { result: ApplyResult; preview: RecoverPreview }): ReactNode {
  const { summary } = actionWordsOf(preview);
  return (
    <Finished result={result} summary={summary} onClose={closeRecovery}>
      <NextStep preview={preview} />
    </Finished>
  );
}

function RecoveryReview({ title, request: initialRequest, initialTicks }: OpenRecovery): ReactNode {
  const restartAdvice = useRestartAdvice('This');
  const { flow, request, setRequest, startOver } = useAdjustableReview({
    method: 'recover.preview',
    input: initialRequest,
    apply: applyPlan,
    initialTicks,
  });
  const skips = useMemo(() => (flow.preview ? skipSections(flow.preview) : []), [flow.preview]);

  return (
    <ReviewDialog
      flow={flow}
      title={title}
      size="wide"
      loadingText="Working out what to do…"
      renderResult={(result, preview) => <Recovered result={result} preview={preview} />}
      onRetry={startOver}
      onClose={closeRecovery}
    >
      {(preview) =>
        preview.findings.length === 0 ? (
          <p className="page-body soft">There is nothing to do here now. A running session is left alone.</p>
        ) : (
          <>
            <Choices
              findings={preview.findings}
              request={request}
              onChange={(change) => setRequest({ ...request, ...change })}
            />
            <ReviewPanel
              review={preview}
              controls={flow}
              skips={skips}
              verb={actionWordsOf(preview).verb}
              actionFor={actionWordsOf(preview).actionFor}
              whileDesktopRuns={writesRecords(preview) ? restartAdvice : undefined}
            />
          </>
        )
      }
    </ReviewDialog>
  );
}

export function RecoveryDialog(): ReactNode {
  const dialog = useRecovery((state) => state.dialog);
  return dialog && <RecoveryReview key={JSON.stringify(dialog.request)} {...dialog} />;
}
