import type { ReactNode } from 'react';
import type { SessionView } from '../../shared/library';

export function LiveBadge(_: { session: SessionView }): ReactNode {
  return (
    <span className="row good">
      <span className="dot" data-on="true" />
      Live
    </span>
  );
}
