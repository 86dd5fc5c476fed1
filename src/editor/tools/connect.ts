import type { PointerTool } from '../../viewer/types';
import { dismiss, type MessageAction, showMessage } from '../state/messages';
import { activeGridOf, isOutOfDate, useEditor } from '../state/store';
import { toggleLayer } from '../state/view-changes';
import { clearSelection } from './selection';
import { NO_MARKS, useTools } from './store';
import { TOOLS } from './table';
import { followSelection } from './tint';
import type { ToolContext, ToolSession } from './tool';

const showsVoxels = () => useEditor.getState().view.layers.voxels;

/** A tool must not act on what cannot be seen, nor on a picture that is not what it would change. */
function mayAct(): boolean {
  const refuse = (text: string, actions?: MessageAction[]) =>
    showMessage({ topic: 'tool', kind: 'note', text, actions });
  const show = { label: 'Show voxels', run: () => void (showsVoxels() || toggleLayer('voxels')) };
  if (!showsVoxels()) refuse('Tools work on voxels, which are hidden.', [show]);
  else if (isOutOfDate(useEditor.getState())) refuse('This grid is out of date. Tools work again once it builds.');
  else return true;
  return false;
}

/** Gives the viewport's pointer to the chosen tool and shows that tool's marks, until the returned function is called. */
export function connectTools(context: ToolContext): () => void {
  const { viewport } = context;
  let session: ToolSession | undefined;
  let isDragging = false;

  function pointerTool(tool: ToolSession): PointerTool {
    const ending = (act: () => void) => {
      isDragging = false;
      act();
    };
    return {
      down: (pointer) => (isDragging = tool.down !== undefined && mayAct() && tool.down(pointer) !== false),
      drag: tool.drag,
      up: (pointer) => ending(() => tool.up?.(pointer)),
      cancel: () => ending(() => tool.cancel?.()),
      hover: (pointer) => tool.hover?.(showsVoxels() ? pointer : null),
    };
  }

  /** This also takes back a drag that is under way. */
  function takePointer(): void {
    viewport.setTool(session ? pointerTool(session) : null);
  }

  function stopTool(): void {
    viewport.setTool(null);
    session?.stop?.();
    useTools.setState(NO_MARKS);
  }

  function restartTool(): void {
    dismiss('tool');
    stopTool();
    session = TOOLS[useTools.getState().tool].start?.(context);
    takePointer();
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || !isDragging) return;
    event.preventDefault();
    takePointer();
  }

  addEventListener('keydown', onKey, { capture: true });
  const stops = [
    stopTool,
    () => removeEventListener('keydown', onKey, { capture: true }),
    useTools.subscribe((state, before) => {
      if (state.tool !== before.tool) restartTool();
      const { tool, brush, box, measure } = useTools.getState();
      // Dimming would hide the parts of a selection that lie outside its last box.
      viewport.setOptions({ brush, measure, crop: box, dimsCropped: tool !== 'box' });
    }),
    useEditor.subscribe((state, before) => {
      const isOtherProject = state.history.present.project !== before.history.present.project;
      if (isOtherProject) restartTool();
      else if (activeGridOf(state)?.id === activeGridOf(before)?.id) return;
      clearSelection();
      useTools.setState({ mirror: {} });
    }),
    viewport.on('click', (pointer) => session?.click && mayAct() && session.click(pointer)),
    viewport.on('crop', ({ box, done }) => {
      isDragging = !done;
      session?.resize?.(box);
    }),
    followSelection(context),
  ];
  restartTool();
  return () => stops.forEach((stop) => stop());
}
