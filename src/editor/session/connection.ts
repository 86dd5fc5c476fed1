import { dispose } from '../../base/disposable';
import { openSession, type SessionView } from '../../viewer/session-view';
import type { CameraState, OptionChanges, ToolPointer } from '../../viewer/types';
import { busyDuring } from '../state/busy';
import { useConnection, useHasChanges } from '../state/connection';
import { useMemoryBudget } from '../state/memory-budget';
import { messageOf, reportError, showMessage } from '../state/messages';
import { activeGridOf, type EditorState, inspect, recipeOf, useEditor } from '../state/store';
import { useTools } from '../tools/store';
import type { Builder } from './building';

/** A recipe that resets the GPU would otherwise do so for ever. */
const MAX_LOSSES_A_MINUTE = 3;

function upOf(state: EditorState) {
  return state.summary?.up ?? recipeOf(state).up ?? 'z';
}

function optionsOf(state: EditorState): OptionChanges {
  return { ...state.view, up: upOf(state), highlight: state.highlight, markedVoxel: state.inspected };
}

function holdBusyUntilDrawn(): void {
  const { viewport } = useConnection.getState();
  if (viewport) void busyDuring(viewport.settled());
}

/** Keeps the build and the viewport in step with the store. */
export function followStore(builder: Builder): void {
  useEditor.subscribe((state, earlier) => {
    const differs = (...keys: (keyof EditorState)[]) => keys.some((key) => state[key] !== earlier[key]);
    if (differs('history', 'view', 'chosenGrid')) builder.build();
    if (state.inspected && state.inspected.grid !== activeGridOf(state)?.id) inspect(null);
    if (!differs('view', 'highlight', 'inspected') && upOf(state) === upOf(earlier)) return;
    useConnection.getState().viewport?.setOptions(optionsOf(useEditor.getState()));
    holdBusyUntilDrawn();
  });
}

async function inspectAt(viewport: SessionView, pointer: ToolPointer): Promise<void> {
  if (useTools.getState().tool !== 'navigate') return;
  const pick = await viewport.pick(pointer);
  inspect(pick && { grid: pick.grid, ijk: pick.ijk });
}

/** Opens a session that draws on the canvas, and another whenever the GPU is lost or its budget changes. */
export class Connector {
  private losses: number[] = [];
  private camera?: CameraState;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly builder: Builder,
  ) {
    useMemoryBudget.subscribe(() => void busyDuring(this.close().then(() => this.connect())));
  }

  connect(): Promise<void> {
    return busyDuring(this.open().catch((error: unknown) => useEditor.setState({ gpuFailure: messageOf(error) })));
  }

  private async open(): Promise<void> {
    const { canvas, builder, camera } = this;
    const { session, attachView } = await openSession(
      (state) => builder.follow(state),
      useMemoryBudget.getState().bytes,
    );
    useConnection.setState({ session });
    builder.build({ again: true });
    const viewport = await attachView(canvas, {
      camera,
      options: optionsOf(useEditor.getState()),
      onScene(hasChanges) {
        useHasChanges.setState(hasChanges);
        holdBusyUntilDrawn();
      },
    });
    viewport.on('error', (error) => reportError(error, 'viewport'));
    viewport.on('click', (pointer) => void busyDuring(inspectAt(viewport, pointer)).catch(reportError));
    viewport.setOptions(optionsOf(useEditor.getState()));
    useConnection.setState({ viewport });
    builder.frameNewSources();
    holdBusyUntilDrawn();
    void session.lost.then(async () => {
      // Closing a session loses its device too.
      if (useConnection.getState().session === session) await busyDuring(this.recover());
    });
  }

  private async close(): Promise<void> {
    const { viewport, session } = useConnection.getState();
    this.camera = viewport?.camera;
    useConnection.setState({}, true);
    dispose(viewport);
    await session?.[Symbol.asyncDispose]();
  }

  private async recover(): Promise<void> {
    await this.close();
    this.losses = [...this.losses.filter((time) => time > performance.now() - 60_000), performance.now()];
    if (this.losses.length <= MAX_LOSSES_A_MINUTE) {
      showMessage({ topic: 'device', kind: 'note', text: 'The GPU was reset. Your work is being rebuilt.' });
      return this.connect();
    }
    const actions = [{ label: 'Try again', run: () => void this.connect() }];
    const text = 'The GPU keeps being reset. Your work is safe. Undo the last change or choose a larger voxel size.';
    showMessage({ topic: 'device', kind: 'error', text, actions });
  }
}
