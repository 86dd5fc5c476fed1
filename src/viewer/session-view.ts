import { openDevice } from '../engine/device';
import { compileAhead } from '../engine/session/compiling';
import { LocalSession } from '../engine/session/local-session';
import type { BuildState, Session } from '../engine/session/session';
import { changesShape } from '../engine/steps/shape';
import type { Pick, Scene, ScreenPoint } from './types';
import type { Viewport, ViewportInit } from './viewport';

/** A viewport that shows whatever a session holds. Like the session, it takes and gives only ids and plain data. */
export interface SessionView extends Omit<Viewport, 'setScene' | 'pick'> {
  /** @param options.reach How many CSS pixels away the nearest voxel may be, if none is right under the point. */
  pick(point: ScreenPoint, options?: { readonly reach?: number }): Promise<Pick | null>;
  /** Looks in the grid that a stroke is being drawn on, as it was when the stroke began. */
  pickBeforeStroke(point: ScreenPoint, reach: number): Promise<Pick | null>;
}

export interface SessionViewInit extends ViewportInit {
  /** The picture is being redrawn. It tells whether the `changes` layer has anything to show. */
  onScene(hasChanges: boolean): void;
}

export interface ViewableSession {
  readonly session: Session;
  /** Dispose the view before its session. */
  attachView(canvas: HTMLCanvasElement, init: SessionViewInit): Promise<SessionView>;
}

function sceneOf({ shown, draft, tint }: LocalSession): Required<Scene> {
  const grids = shown.map(({ result: { id, grid, reference } }) => {
    const drafted = draft?.gridId === id ? draft.grid : undefined;
    const selection = tint.gridId === id ? tint.voxels : undefined;
    // A comparison draws added voxels as ghosts, which show neither paint nor tint.
    const isCompared = !drafted && !selection;
    return { id, grid: drafted ?? grid, reference: isCompared ? reference : undefined, selection };
  });
  return {
    grids,
    clouds: shown.flatMap(({ result: { cloud, grid } }) => (cloud ? { cloud, placement: grid.placement } : [])),
  };
}

function follow(session: LocalSession, viewport: Viewport, { onScene }: SessionViewInit): SessionView {
  function show(): void {
    const { shown, tint } = session;
    viewport.setScene(sceneOf(session));
    onScene(shown.some(({ recipe }) => recipe.id !== tint.gridId && recipe.steps.some(changesShape)));
  }
  const stops = [
    session.events.on('scene', show),
    session.events.on('state', ({ busy }) => viewport.pauseRefining(busy)),
    viewport[Symbol.dispose].bind(viewport),
  ];
  show();
  return Object.assign(viewport, {
    pickBeforeStroke: (point: ScreenPoint, reach: number) =>
      viewport.pick(point, { grid: session.draft?.before, reach }),
    [Symbol.dispose]: () => stops.forEach((stop) => stop()),
  });
}

/** Opens the GPU. The session can build while its view is still being made. */
export async function openSession(
  onChange: (state: BuildState) => void,
  memoryBudget?: number,
): Promise<ViewableSession> {
  const [device, { Viewport }] = await Promise.all([openDevice({ memoryBudget }), import('./viewport')]);
  const session = new LocalSession(device);
  session.events.on('state', onChange);
  return {
    session,
    async attachView(canvas, init) {
      void compileAhead(device.gpu, session.settled());
      return follow(session, await Viewport.create(canvas, device.gpu, init), init);
    },
  };
}
