import type { ReactNode } from 'react';
import type { ObstacleKind } from '../../../shared/resume';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { ActionButton } from './ActionButton';
import { type NextStep, nextSteps } from './next-steps';
import { type Question, useResume } from './store';

const TITLES: Partial<Record<ObstacleKind, string>> = {
  import: 'Import into Claude Desktop?',
  other_organisation: 'Continue in another organisation?',
  live: 'Already running',
  excluded: 'Excluded from this account',
  resume_fault: 'Fix this session first?',
  newer_elsewhere: 'Bring the newer messages here first?',
  diverged_elsewhere: 'Keep both versions?',
  folder_gone: 'Project folder not found',
  no_conversation: 'Its messages are gone',
};

export function QuestionDialog({ obstacle, session, way, answer }: Question): ReactNode {
  const steps = nextSteps(obstacle, session, way);

  async function close(chosen?: NextStep): Promise<void> {
    useResume.setState({ question: null });
    answer((await chosen?.take()) ?? null);
  }

  return (
    <Dialog title={TITLES[obstacle.kind] ?? 'It cannot be started'} onClose={() => close()}>
      <div className="page-body question">
        <p>{obstacle.message}</p>
        <p className="soft">{obstacle.remediation}</p>
        {obstacle.detail && <p className="faint">{obstacle.detail}</p>}
      </div>
      <div className="dialog-foot row">
        <Button onClick={() => close()}>{steps.length > 0 ? 'Cancel' : 'OK'}</Button>
        {steps.map((step) => (
          <ActionButton key={step.label} look={step === steps.at(-1) ? 'primary' : 'plain'} onAct={() => close(step)}>
            {step.label}
          </ActionButton>
        ))}
      </div>
    </Dialog>
  );
}
