import type { ReactNode } from 'react';

export function NewSessionButton(): ReactNode {
  return null;
}
