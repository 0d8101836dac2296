import { CircleAlert, CircleCheck, Info, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/errors';
import { Details } from './Details';
import { ProblemFix } from './ProblemFix';
import { wordsOf } from './problem-words';

export type Tone = 'info' | 'good' | 'warn' | 'bad';

const ICONS: Record<Tone, LucideIcon> = { info: Info, good: CircleCheck, warn: Info, bad: CircleAlert };

interface NoticeProps {
  tone: Tone;
  icon?: LucideIcon;
  /** A banner runs from edge to edge of its screen. */
  banner?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon = ICONS[tone], banner, actions, children }: NoticeProps): ReactNode {
  return (
    <div className={banner ? 'notice banner' : 'notice'} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon className={tone} />
      <div className="grow">{children}</div>
      {actions}
    </div>
  );
}

interface ProblemNoticeProps extends Partial<Omit<NoticeProps, 'children'>> {
  problem: Problem;
  /** Says what the problem has meant for the user, before its cause. */
  lead?: string;
}

export function ProblemNotice({ problem, lead, actions, ...rest }: ProblemNoticeProps): ReactNode {
  const { message, remediation, note, details } = wordsOf(problem);
  const allActions = (
    <>
      <ProblemFix problem={problem} />
      {actions}
    </>
  );
  return (
    <Notice tone="bad" actions={allActions} {...rest}>
      <p>{lead ? `${lead} ${message}` : message}</p>
      <p className="soft">{remediation}</p>
      {note && <p className="faint">{note}</p>}
      <Details lines={details} />
    </Notice>
  );
}
