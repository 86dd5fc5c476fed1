import { useCallback } from 'react';
import { Connector } from '../session/connection';
import { useWorkbench } from '../session/workbench';
import { Activity } from '../shell/activity';
import { Messages } from '../shell/messages';
import { PICTURE_ID } from '../state/view-changes';
import { Toolbar, ToolOptions, ToolOverlay } from '../tools';
import { Navigation } from './gizmo';
import { Keys } from './keys';
import { ViewBar } from './view-bar';

export function Stage() {
  const { builder } = useWorkbench();
  // The canvas lasts as long as the page.
  const attach = useCallback(
    (canvas: HTMLCanvasElement | null) => void (canvas && new Connector(canvas, builder).connect()),
    [builder],
  );
  return (
    <div className="stage">
      <section className="viewport" aria-label="Viewport">
        <canvas
          ref={attach}
          id={PICTURE_ID}
          role="img"
          aria-label="The grid in 3D. Arrow keys orbit, plus and minus zoom, and Enter clicks the middle."
        />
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
