import type { ReactNode } from 'react';
import { plural } from '../../shared/words';
import { useApp } from '../app/store';

export function LiveStatus(): ReactNode {
  const { live } = useApp((state) => state.activity);
  return live.length > 0 && <span>{plural(live.length, 'live session')}</span>;
}
