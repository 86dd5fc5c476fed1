import { connect } from '../session/connection';
import { Activity } from '../shell/activity';
import { Messages } from '../shell/messages';
import { Toolbar, ToolOptions, ToolOverlay } from '../tools';
import { Navigation } from './gizmo';
import { Keys } from './keys';
import { ViewBar } from './view-bar';

/** The canvas lasts as long as the page. */
function attach(canvas: HTMLCanvasElement | null): void {
  if (canvas) void connect(canvas);
}

export function Stage() {
  return (
    <div className="stage">
      <section className="viewport" aria-label="Viewport">
        <canvas
          ref={attach}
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
