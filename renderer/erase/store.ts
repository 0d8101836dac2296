import { create } from 'zustand';
import type { Erasure } from '../../shared/erase';
import { forgetSessions } from '../chat/store';
import { call, onEvent, useConnection } from '../host/api';

interface EraseState {
  /** The sessions that the dialog was opened for. */
  erasing: string[] | null;
  erasures: Erasure[];
}

export const useErase = create<EraseState>(() => ({ erasing: null, erasures: [] }));

export const openErase = (erasing: string[]): void => useErase.setState({ erasing });
export const closeErase = (): void => useErase.setState({ erasing: null });

/** Also at start, for what the command line erased while no window was open. */
async function load(): Promise<void> {
  const erasures = await call('erase.list');
  useErase.setState({ erasures });
  forgetSessions(new Set(erasures.flatMap(({ ids }) => ids)));
}

export function followErasures(): () => void {
  // A lost connection has a banner of its own.
  const reload = (): void => void load().catch(() => {});
  reload();
  const stops = [
    onEvent('erase.changed', reload),
    useConnection.subscribe(({ state }) => state === 'open' && reload()),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
