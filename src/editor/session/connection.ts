import { dispose } from '../../base/disposable';
import type { CameraState, OptionChanges, ToolPointer } from '../../viewer/types';
import type { EngineWorker } from '../../worker/engine-worker';
import type { SessionView } from '../../worker/session-view';
import { busyDuring } from '../state/busy';
import { useConnection, useHasChanges } from '../state/connection';
import { useMemoryBudget } from '../state/memory-budget';
import { messageOf, reportError, showMessage } from '../state/messages';
import { activeGridOf, type EditorState, inspect, recipeOf, useEditor } from '../state/store';
import { PICTURE_ID } from '../state/view-changes';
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

/** A canvas is handed to the worker for good, and in Chromium shows nothing more once the GPU's process has ended. */
function renewCanvas(frame: HTMLElement): HTMLCanvasElement {
  const ariaLabel = 'The grid in 3D. Arrow keys orbit, plus and minus zoom, and Enter clicks the middle.';
  const canvas = Object.assign(document.createElement('canvas'), {
    id: PICTURE_ID,
    role: 'img',
    tabIndex: 0,
    ariaLabel,
  });
  const old = document.getElementById(PICTURE_ID);
  frame.prepend(canvas);
  if (old === document.activeElement) canvas.focus();
  old?.remove();
  return canvas;
}

/** Opens a session that draws in the frame, and another whenever the GPU is lost or its budget changes. */
export class Connector {
  private losses: number[] = [];
  private camera?: CameraState;
  private changing = Promise.resolve();

  constructor(
    private readonly frame: HTMLElement,
    private readonly builder: Builder,
    private readonly worker: Promise<EngineWorker>,
  ) {
    useMemoryBudget.subscribe(() => void this.connect());
  }

  connect(): Promise<void> {
    return this.inTurn(() => this.close().then(() => this.open()));
  }

  /** The worker has one session at a time. */
  private inTurn(change: () => Promise<void>): Promise<void> {
    const fail = (error: unknown) => useEditor.setState({ gpuFailure: messageOf(error) });
    return busyDuring((this.changing = this.changing.then(change).catch(fail)));
  }

  private async open(): Promise<void> {
    const { builder, camera } = this;
    const canvas = renewCanvas(this.frame);
    const worker = await this.worker;
    const session = await worker.openSession((state) => builder.follow(state), useMemoryBudget.getState().bytes);
    useConnection.setState({ session });
    builder.build({ again: true });
    const viewport = await worker.attachView(canvas, {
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
    void session.lost.then(() => this.inTurn(() => this.recover()));
  }

  private async close(): Promise<void> {
    const { viewport, session } = useConnection.getState();
    this.camera = viewport?.camera ?? this.camera;
    useConnection.setState({}, true);
    dispose(viewport);
    await session?.[Symbol.asyncDispose]();
  }

  private async recover(): Promise<void> {
    await this.close();
    this.losses = [...this.losses.filter((time) => time > performance.now() - 60_000), performance.now()];
    if (this.losses.length <= MAX_LOSSES_A_MINUTE) {
      showMessage({ topic: 'device', kind: 'note', text: 'The GPU was reset. Your work is being rebuilt.' });
      return this.open();
    }
    const actions = [{ label: 'Try again', run: () => void this.connect() }];
    const text = 'The GPU keeps being reset. Your work is safe. Undo the last change or choose a larger voxel size.';
    showMessage({ topic: 'device', kind: 'error', text, actions });
  }
}
