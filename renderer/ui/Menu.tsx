import { CheckboxItem, Content, Item, ItemIndicator, Label, Root, Trigger } from '@radix-ui/react-dropdown-menu';
import { Check } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

export function Menu({
  trigger,
  align = 'start',
  onClosed,
  children,
}: {
  trigger: ReactElement;
  align?: 'start' | 'end';
  /** Can keep the focus from going back to the trigger. */
  onClosed?(event: Event): void;
  children: ReactNode;
}): ReactNode {
  return (
    <Root modal={false}>
      <Trigger asChild>{trigger}</Trigger>
      <Content className="menu" align={align} sideOffset={4} collisionPadding={8} onCloseAutoFocus={onClosed}>
        {children}
      </Content>
    </Root>
  );
}

interface MenuItemProps {
  /** Left out for a plain command. */
  checked?: boolean;
  /** For choosing several. */
  staysOpen?: boolean;
  onChoose(): void;
  children: ReactNode;
}

export function MenuItem({ checked, staysOpen, onChoose, children }: MenuItemProps): ReactNode {
  const onSelect = (event: Event): void => {
    if (staysOpen) event.preventDefault();
    onChoose();
  };
  if (checked === undefined) {
    return (
      <Item className="menu-item" onSelect={onSelect}>
        {children}
      </Item>
    );
  }
  return (
    <CheckboxItem className="menu-item" checked={checked} onSelect={onSelect}>
      <ItemIndicator className="menu-mark">
        <Check />
      </ItemIndicator>
      {children}
    </CheckboxItem>
  );
}

export function MenuNote({ children }: { children: ReactNode }): ReactNode {
  return <Label className="menu-label faint">{children}</Label>;
}
