import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { showDialog } from '../state/store';
import { IconButton } from './icon-button';

function showModal(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

export function Dialog({ title, className, children }: { title: string; className: string; children: ReactNode }) {
  return (
    <dialog ref={showModal} className={className} aria-label={title} closedby="any" onClose={() => showDialog(null)}>
      <form method="dialog" className="dialog-head">
        <h2>{title}</h2>
        <IconButton type="submit" icon={X} label="Close" />
      </form>
      {children}
    </dialog>
  );
}
