import { dispose } from '../../base/disposable';
import { openDevice } from '../../engine/device';
import { LiveProject } from '../../engine/evaluate/live';
import type { CameraState, OptionChanges, ToolPointer } from '../../viewer/types';
import type { Viewport } from '../../viewer/viewport';
import { busyDuring } from '../state/busy';
import { messageOf, reportError, showMessage } from '../state/messages';
import { runtime } from '../state/runtime';
import { type EditorState, inspect, recipeOf, useEditor } from '../state/store';
import { useTools } from '../tools/store';
import { build, built, frameNewSources, onBuildChange } from './building';
import { compileAhead } from './compiling';
import { showDraft, showScene, showSelection } from './scene';

/** A recipe that resets the GPU would otherwise do so for ever. */
const MAX_LOSSES_A_MINUTE = 3;

let losses: number[] = [];
let camera: CameraState | undefined;

function upOf(state: EditorState) {
  return state.summary?.up ?? recipeOf(state).up ?? 'z';
}

function optionsOf(state: EditorState): OptionChanges {
  return { ...state.view, up: upOf(state), highlight: state.highlight, markedVoxel: state.inspected };
}

/** Keeps the build and the viewport in step with the store. */
export function followStore(): void {
  useEditor.subscribe((state, earlier) => {
    if (state.history !== earlier.history || state.view !== earlier.view) build();
    const looksDifferent = (['view', 'highlight', 'inspected'] as const).some((key) => state[key] !== earlier[key]);
    if (!runtime.viewport || (!looksDifferent && upOf(state) === upOf(earlier))) return;
    runtime.viewport.setOptions(optionsOf(state));
    void busyDuring(runtime.viewport.settled());
  });
}

function announce(changes: Partial<typeof runtime>): void {
  Object.assign(runtime, changes);
  useEditor.setState(({ connection }) => ({ connection: connection + 1 }));
}

async function inspectAt(viewport: Viewport, pointer: ToolPointer): Promise<void> {
  if (useTools.getState().tool !== 'navigate') return;
  const pick = await viewport.pick(pointer);
  inspect(pick && { grid: pick.grid, ijk: pick.ijk });
}

async function open(canvas: HTMLCanvasElement): Promise<void> {
  const [device, { Viewport }] = await Promise.all([openDevice(), import('../../viewer/viewport')]);
  announce({ device, project: new LiveProject(device, onBuildChange) });
  build({ again: true });
  void compileAhead(device.gpu, built());
  const viewport = await Viewport.create(canvas, device.gpu, { camera, options: optionsOf(useEditor.getState()) });
  viewport.on('error', (error) => reportError(error, 'viewport'));
  viewport.on('click', (pointer) => void busyDuring(inspectAt(viewport, pointer)).catch(reportError));
  viewport.setOptions(optionsOf(useEditor.getState()));
  announce({ viewport });
  showScene();
  frameNewSources();
  void device.gpu.device.lost.then(() => busyDuring(recover(canvas, device)));
}

async function recover(canvas: HTMLCanvasElement, device: AsyncDisposable): Promise<void> {
  const { viewport, project } = runtime;
  camera = viewport?.camera;
  announce({ device: undefined, project: undefined, viewport: undefined });
  showSelection();
  showDraft();
  dispose(viewport);
  await project?.[Symbol.asyncDispose]();
  await device[Symbol.asyncDispose]();
  losses = [...losses.filter((time) => time > performance.now() - 60_000), performance.now()];
  if (losses.length <= MAX_LOSSES_A_MINUTE) {
    showMessage({ topic: 'device', kind: 'note', text: 'The GPU was reset. Your work is being rebuilt.' });
    return connect(canvas);
  }
  const actions = [{ label: 'Try again', run: () => void connect(canvas) }];
  const text = 'The GPU keeps being reset. Your work is safe. Undo the last change or choose a larger voxel size.';
  showMessage({ topic: 'device', kind: 'error', text, actions });
}

/** Opens the GPU and draws on this canvas, and does so again whenever the device is lost. */
export function connect(canvas: HTMLCanvasElement): Promise<void> {
  return busyDuring(open(canvas).catch((error: unknown) => useEditor.setState({ gpuFailure: messageOf(error) })));
}
