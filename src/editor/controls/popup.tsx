import { cloneElement, type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { busyDuring } from '../state/busy';
import { reportError } from '../state/messages';
import type * as Surfaces from './popup-surfaces';

export interface Opened {
  /** The button that it belongs to. */
  readonly anchor: HTMLElement;
  readonly isByKeyboard: boolean;
  close(): void;
}

interface PopupProps {
  readonly kind: 'menu' | 'dialog';
  readonly trigger: ReactElement<ComponentProps<'button'>>;
  children(surfaces: typeof Surfaces, opened: Opened): ReactNode;
}

/** A button that opens a menu or a popover. Their code is a tenth of the page's, and is fetched when one is wanted. */
export function Popup({ kind, trigger, children }: PopupProps) {
  const [shown, setShown] = useState<{ surfaces: typeof Surfaces; opened: Opened }>();
  const close = () => setShown(undefined);

  function open(anchor: HTMLElement, isByKeyboard: boolean) {
    const opening = import('./popup-surfaces').then((surfaces) =>
      setShown({ surfaces, opened: { anchor, isByKeyboard, close } }),
    );
    busyDuring(opening).catch(reportError);
  }

  return (
    <>
      {cloneElement(trigger, {
        'aria-haspopup': kind,
        'aria-expanded': shown !== undefined,
        onClick: ({ currentTarget, detail }) => (shown ? close() : open(currentTarget, detail === 0)),
      })}
      {shown && children(shown.surfaces, shown.opened)}
    </>
  );
}
