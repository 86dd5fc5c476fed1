import { useCallback } from 'react';
import { Connector } from '../session/connection';
import { useWorkbench } from '../session/workbench';
import { Activity } from '../shell/activity';
import { Messages } from '../shell/messages';
import { Toolbar, ToolOptions, ToolOverlay } from '../tools';
import { Navigation } from './gizmo';
import { Keys } from './keys';
import { ViewBar } from './view-bar';

export function Stage() {
  const { builder, worker } = useWorkbench();
  // The frame lasts as long as the page.
  const attach = useCallback(
    (frame: HTMLElement | null) => void (frame && new Connector(frame, builder, worker).connect()),
    [builder, worker],
  );
  return (
    <div className="stage">
      <section ref={attach} className="viewport" aria-label="Viewport">
        <ToolOverlay />
        <Toolbar />
        <div className="tool-settings">
          <ToolOptions />
        </div>
        <Navigation />
        <Keys />
        <ViewBar />
      </section>
      <div className="toasts">
        <Activity />
        <Messages />
      </div>
    </div>
  );
}
