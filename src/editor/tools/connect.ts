import type { Viewport } from '../../viewer/viewport';
import { dismiss } from '../state/messages';
import { activeGridOf, useEditor } from '../state/store';
import { clearSelection } from './selection';
import { NO_MARKS, useTools } from './store';
import { TOOLS } from './table';
import { followSelection } from './tint';
import type { ToolSession } from './tool';

/** Gives the viewport's pointer to the chosen tool and shows that tool's marks, until the returned function is called. */
export function connectTools(viewport: Viewport): () => void {
  let session: ToolSession | undefined;
  function stopTool(): void {
    viewport.setTool(null);
    session?.stop?.();
    useTools.setState(NO_MARKS);
  }
  function startTool(): void {
    session = TOOLS[useTools.getState().tool].start?.(viewport);
    viewport.setTool(session ?? null);
  }

  const stops = [
    stopTool,
    useTools.subscribe((state, before) => {
      if (state.tool !== before.tool) {
        dismiss('tool');
        stopTool();
        startTool();
      }
      const { tool, brush, box, measure } = useTools.getState();
      // Dimming would hide the parts of a selection that lie outside its last box.
      viewport.setOptions({ brush, measure, crop: box, dimsCropped: tool !== 'box' });
    }),
    useEditor.subscribe((state, before) => {
      if (activeGridOf(state)?.id === activeGridOf(before)?.id) return;
      clearSelection();
      useTools.setState({ mirror: {} });
    }),
    viewport.on('click', (pointer) => session?.click?.(pointer)),
    viewport.on('crop', ({ box }) => session?.resize?.(box)),
    followSelection(),
  ];
  startTool();
  return () => stops.forEach((stop) => stop());
}
