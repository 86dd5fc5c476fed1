import type * as Radix from '@radix-ui/react-dropdown-menu';
import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, use } from 'react';
import { Popup } from './popup';

const Parts = createContext<typeof Radix | undefined>(undefined);

interface MenuProps {
  /** The button that opens it. */
  readonly trigger: ComponentProps<typeof Popup>['trigger'];
  readonly side?: 'bottom' | 'right';
  readonly children: ReactNode;
}

export function Menu({ trigger, side, children }: MenuProps) {
  return (
    <Popup kind="menu" trigger={trigger}>
      {({ Dropdown, MenuSurface }, opened) => (
        <MenuSurface side={side} {...opened}>
          <Parts value={Dropdown}>{children}</Parts>
        </MenuSurface>
      )}
    </Popup>
  );
}

interface MenuItemProps extends Pick<Radix.DropdownMenuItemProps, 'onSelect' | 'disabled'> {
  readonly icon?: LucideIcon;
  readonly label: string;
  readonly hint?: string;
}

export function MenuItem({ icon: Icon, label, hint, ...item }: MenuItemProps) {
  const Dropdown = use(Parts);
  return (
    Dropdown && (
      <Dropdown.Item className="menu-item" textValue={label} {...item}>
        {Icon && <Icon size={14} aria-hidden />}
        <span>{label}</span>
        {hint && <small>{hint}</small>}
      </Dropdown.Item>
    )
  );
}

export function MenuGroup({ label, children }: { label?: string; children: ReactNode }) {
  const Dropdown = use(Parts);
  return (
    Dropdown && (
      <Dropdown.Group className="menu-group" aria-label={label}>
        {label && <Dropdown.Label className="menu-label">{label}</Dropdown.Label>}
        {children}
      </Dropdown.Group>
    )
  );
}
