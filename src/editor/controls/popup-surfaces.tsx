import * as Dropdown from '@radix-ui/react-dropdown-menu';
import * as Popover from '@radix-ui/react-popover';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { Opened } from './popup';

export { Dropdown };

/** The button closes what it opened itself, and gets the focus back unless that has gone elsewhere. */
function ownedBy({ anchor }: Opened) {
  return {
    onInteractOutside: (event: Event) => anchor.contains(event.target as Node) && event.preventDefault(),
    onCloseAutoFocus(event: Event) {
      event.preventDefault();
      if (document.activeElement === document.body) anchor.focus();
    },
  };
}

/** After the menu has taken the focus itself. */
function focusFirstItem(menu: HTMLElement | null): void {
  setTimeout(() => menu?.querySelector<HTMLElement>('[role=menuitem]:not([data-disabled])')?.focus());
}

export function MenuSurface({
  side,
  children,
  ...opened
}: Opened & { side?: 'bottom' | 'right'; children: ReactNode }) {
  const { anchor, isByKeyboard, close } = opened;
  const { left, top, width, height } = anchor.getBoundingClientRect();
  return (
    <Dropdown.Root open modal={false} onOpenChange={close}>
      {/* A menu is placed by its trigger, so this stands in for the button. */}
      {createPortal(
        <Dropdown.Trigger hidden asChild>
          <span style={{ display: 'block', position: 'fixed', visibility: 'hidden', left, top, width, height }} />
        </Dropdown.Trigger>,
        document.body,
      )}
      <Dropdown.Portal>
        <Dropdown.Content
          ref={isByKeyboard ? focusFirstItem : undefined}
          className="menu"
          aria-label={anchor.ariaLabel ?? anchor.innerText}
          aria-labelledby={undefined}
          side={side}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          {...ownedBy(opened)}
        >
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function PopoverSurface({ label, children, ...opened }: Opened & { label: string; children: ReactNode }) {
  return (
    <Popover.Root open onOpenChange={opened.close}>
      <Popover.Anchor virtualRef={{ current: opened.anchor }} />
      <Popover.Portal>
        <Popover.Content
          className="popover stack display-settings"
          aria-label={label}
          side="top"
          align="end"
          sideOffset={10}
          {...ownedBy(opened)}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
