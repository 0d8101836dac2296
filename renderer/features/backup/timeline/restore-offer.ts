import { useLayoutEffect } from 'react';
import { create } from 'zustand';

/** True while the timeline shows its Restore button, which is then the screen's primary one. */
export const useOffersRestore = create<boolean>(() => false);

export function useRestoreOffer(isShown: boolean): void {
  useLayoutEffect(() => {
    useOffersRestore.setState(isShown, true);
    return () => useOffersRestore.setState(false, true);
  }, [isShown]);
}
