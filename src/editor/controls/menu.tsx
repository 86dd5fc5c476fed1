import * as Dropdown from '@radix-ui/react-dropdown-menu';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface MenuProps {
  /** The button that opens it. */
  readonly trigger: ReactNode;
  readonly side?: 'bottom' | 'right';
  readonly children: ReactNode;
}

export function Menu({ trigger, side, children }: MenuProps) {
  return (
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className="menu" side={side} align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface MenuItemProps extends Pick<Dropdown.DropdownMenuItemProps, 'onSelect' | 'disabled'> {
  readonly icon?: LucideIcon;
  readonly label: string;
  readonly hint?: string;
}

export function MenuItem({ icon: Icon, label, hint, ...item }: MenuItemProps) {
  return (
    <Dropdown.Item className="menu-item" textValue={label} {...item}>
      {Icon && <Icon size={14} aria-hidden />}
      <span>{label}</span>
      {hint && <small>{hint}</small>}
    </Dropdown.Item>
  );
}

export function MenuGroup({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <Dropdown.Group className="menu-group" aria-label={label}>
      {label && <Dropdown.Label className="menu-label">{label}</Dropdown.Label>}
      {children}
    </Dropdown.Group>
  );
}
