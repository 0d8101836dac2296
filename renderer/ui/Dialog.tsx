import { Close, Content, Overlay, Portal, Root, Title } from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from './Button';

interface DialogProps {
  title: string;
  /** A tall dialog has a fixed height, for content that scrolls. */
  tall?: boolean;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** What has the focus. An item of a menu or a list is about to go, so it gives the button that opened that. */
function focusedControl(): Element | null {
  const popup = document.activeElement?.closest('.menu[id]');
  return popup ? document.querySelector(`[aria-controls="${CSS.escape(popup.id)}"]`) : document.activeElement;
}

function tabAbove(control: Element | null): Element | null {
  const tabId = control?.closest('[role="tabpanel"]')?.getAttribute('aria-labelledby');
  return tabId ? document.getElementById(tabId) : null;
}

export function Dialog({ title, tall, wide, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(focusedControl);
  const [tab] = useState(() => tabAbove(opener));

  function returnFocus(): void {
    // What was done in the dialog may have removed or disabled its opener. The keyboard then carries on from its tab,
    // or else from the screen's entry in the rail.
    for (const control of [opener, tab, document.querySelector('nav [aria-current="page"]')]) {
      if (document.activeElement !== document.body) return;
      if (control instanceof HTMLElement) control.focus({ preventScroll: true });
    }
  }

  return (
    <Root open onOpenChange={onClose}>
      <Portal>
        <Overlay className="scrim" />
        <Content
          className={`dialog${tall ? ' tall' : ''}${wide ? ' wide' : ''}`}
          aria-describedby={undefined}
          onCloseAutoFocus={returnFocus}
        >
          <div className="dialog-head row">
            <Title className="grow">{title}</Title>
            <Close asChild>
              <IconButton icon={X} label="Close" />
            </Close>
          </div>
          {children}
        </Content>
      </Portal>
    </Root>
  );
}
