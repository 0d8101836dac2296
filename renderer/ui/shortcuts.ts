import { useEffect } from 'react';

export const MOD_KEY = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl+';

/** Keys are `mod+f` or a plain character. Plain ones rest while the user types, and all rest under a dialog or menu. */
export function useShortcuts(actions: Record<string, () => void>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const hasMod = event.metaKey || event.ctrlKey;
      const action = actions[hasMod ? `mod+${event.key.toLowerCase()}` : event.key];
      const isTyping = (event.target as Element).matches('input:not([type=checkbox], [type=radio]), textarea, select');
      if (!action || event.altKey || (isTyping && !hasMod) || document.querySelector('[role=dialog], [role=menu]'))
        return;
      event.preventDefault();
      action();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}
