import { PanelLeft, PanelRight } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Panel, usePanelRef } from 'react-resizable-panels';
import { create } from 'zustand';
import { IconButton } from '../controls/icon-button';

/** Widths are in CSS pixels. In a window narrower than `room`, a panel makes way for the picture. */
const SIDES = {
  recipe: { label: 'Recipe panel', icon: PanelLeft, least: 240, usual: 290, share: 0.19, room: 640 },
  inspector: { label: 'Inspector panel', icon: PanelRight, least: 280, usual: 340, share: 0.215, room: 960 },
};

type Side = keyof typeof SIDES;

const roomFor = (side: Side) => matchMedia(`(width >= ${SIDES[side].room}px)`);
const useOpenSides = create(() => ({ recipe: roomFor('recipe').matches, inspector: roomFor('inspector').matches }));
const setOpen = (side: Side, isOpen: boolean) => useOpenSides.setState({ [side]: isOpen });

/** Where there is no room for both, one takes the place of the other. */
function toggle(side: Side): void {
  const opens = !useOpenSides.getState()[side];
  if (opens && !roomFor('inspector').matches) setOpen(side === 'recipe' ? 'inspector' : 'recipe', false);
  setOpen(side, opens);
}

export function SideToggle({ side }: { side: Side }) {
  const isOpen = useOpenSides((sides) => sides[side]);
  const { label, icon } = SIDES[side];
  return <IconButton {...{ label, icon }} aria-expanded={isOpen} onClick={() => toggle(side)} />;
}

export function SidePanel({ side, children }: { side: Side; children: ReactNode }) {
  const { least, usual, share } = SIDES[side];
  const isOpen = useOpenSides((sides) => sides[side]);
  const [firstWidth] = useState(isOpen ? Math.round(Math.min(Math.max(share * innerWidth, least), usual)) : 0);
  const panel = usePanelRef();
  useEffect(() => {
    const listening = new AbortController();
    roomFor(side).addEventListener('change', ({ matches }) => setOpen(side, matches), listening);
    const stop = useOpenSides.subscribe((now, before) => {
      if (now[side] !== before[side]) panel.current?.[now[side] ? 'expand' : 'collapse']();
    });
    listening.signal.addEventListener('abort', stop);
    return () => listening.abort();
  }, [side, panel]);
  return (
    <Panel
      id={side}
      panelRef={panel}
      collapsible
      defaultSize={firstWidth}
      minSize={least}
      maxSize={2 * usual}
      groupResizeBehavior="preserve-pixel-size"
      inert={!isOpen}
      onResize={({ inPixels }) => setOpen(side, inPixels > 0)}
    >
      {children}
    </Panel>
  );
}
