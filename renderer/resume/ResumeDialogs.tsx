import type { ReactNode } from 'react';

export function ResumeDialogs(): ReactNode {
  return null;
}
