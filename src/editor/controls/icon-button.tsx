import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface IconButtonProps extends ComponentProps<'button'> {
  readonly icon: LucideIcon;
  readonly label: string;
  /** Follows the label in the tooltip, such as a shortcut. */
  readonly hint?: string;
  readonly pressed?: boolean;
}

export function IconButton({ icon: Icon, label, hint, pressed, className, ...button }: IconButtonProps) {
  return (
    <button
      type="button"
      className={clsx('icon-button', className)}
      aria-label={label}
      aria-pressed={pressed}
      title={hint ? `${label} (${hint})` : label}
      {...button}
    >
      <Icon size={16} aria-hidden />
    </button>
  );
}
