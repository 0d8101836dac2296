import './emblem.css';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** The round mark beside a screen's verdict. */
export function Emblem({ icon: Icon, tone }: { icon: LucideIcon; tone: 'good' | 'warn' | 'bad' | 'none' }): ReactNode {
  return (
    <span className="emblem" data-tone={tone}>
      <Icon />
    </span>
  );
}
