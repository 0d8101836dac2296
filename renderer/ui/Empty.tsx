import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/errors';
import { Button } from './Button';
import { ProblemFix } from './ProblemFix';
import { ProblemText } from './ProblemText';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** Set when the screen shows nothing else, which makes the title the page's main heading. */
  isPage?: boolean;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, isPage, children }: EmptyProps): ReactNode {
  const Heading = isPage ? 'h1' : 'h2';
  return (
    <div className="empty">
      <Icon />
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

export function Loading({ children }: { children: string }): ReactNode {
  return (
    <div className="empty loading" role="status">
      <LoaderCircle className="spin" />
      <p>{children}</p>
    </div>
  );
}

interface FailureProps {
  problem: Problem;
  onRetry?(): void;
  isPage?: boolean;
}

export function Failure({ problem, onRetry, isPage }: FailureProps): ReactNode {
  return (
    <Empty icon={CircleAlert} title="That did not work" isPage={isPage}>
      <ProblemText problem={problem} />
      <div className="row">
        <ProblemFix problem={problem} />
        {onRetry && <Button onClick={onRetry}>Try again</Button>}
      </div>
    </Empty>
  );
}
