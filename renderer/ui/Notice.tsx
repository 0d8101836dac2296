import { CircleAlert, CircleCheck, Info, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/errors';

export type Tone = 'info' | 'good' | 'warn' | 'bad';

const ICONS: Record<Tone, LucideIcon> = { info: Info, good: CircleCheck, warn: Info, bad: CircleAlert };

interface NoticeProps {
  tone: Tone;
  icon?: LucideIcon;
  /** Runs edge to edge. */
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

export function ProblemNotice({
  problem,
  ...rest
}: { problem: Problem } & Partial<Omit<NoticeProps, 'children'>>): ReactNode {
  return (
    <Notice tone="bad" {...rest}>
      <p>{problem.message}</p>
      <p className="soft">{problem.remediation}</p>
      {problem.detail && <p className="faint">{problem.detail}</p>}
    </Notice>
  );
}
