import { dequal } from 'dequal/lite';
import { unionOfBoxes } from '../../base/vec3';
import { changeGrid } from '../../engine/changes';
import { splitInputs } from '../../engine/input-changes';
import { formatSize } from '../../engine/plain';
import type { Recipe } from '../../engine/recipe';
import type { BuildFailure } from '../../engine/session/failure';
import type { BuildOptions, BuildState, Session } from '../../engine/session/session';
import type { Summary } from '../../engine/session/summary';
import { channelOf, type ViewOptions } from '../../viewer/types';
import { holdBusy } from '../state/busy';
import { change, undo } from '../state/changes';
import { useConnection } from '../state/connection';
import { SIZE_GESTURE } from '../state/grid-changes';
import { dismiss, type MessageAction, showMessage } from '../state/messages';
import { activeGridOf, changeView, recipeOf, summaryOf, useEditor } from '../state/store';
import { chooseFiles } from './file-chooser';

/** Channels that are shown, and cost less than this with their steps, follow a drag, so that the picture keeps its colours. */
const CHEAP_CHANNEL_MILLISECONDS = 30;

/** Carrying a channel through a step costs many times the step itself, which shows beyond this many voxels. */
const LARGE_GRID = 2 ** 22;

const BUILDING = { task: 'Building', fraction: 0 };

/** Colour is always among them, because tools paint and pick it. */
function channelsShown({ colorBy, style }: Pick<ViewOptions, 'colorBy' | 'style'>): string[] {
  return ['color', channelOf(colorBy) ?? [], style === 'volume' ? 'count' : []].flat();
}

function costOfChannels({ grids }: Summary): number {
  const costs = grids.flatMap((grid) => [grid.channelMilliseconds, ...grid.steps.map((step) => step.milliseconds)]);
  return costs.reduce((total, cost) => total + cost, 0);
}

/** The control must not name a channel of an earlier file while the picture shows something else. */
function dropLostColoring({ grids }: Summary): void {
  const name = channelOf(useEditor.getState().view.colorBy);
  const trees = grids.flatMap(({ base, result }) => [base, result]);
  if (name && trees.length > 0 && !trees.some(({ channels }) => channels.includes(name)))
    changeView({ colorBy: 'auto', component: null, range: null });
}

/** Asks the session for the store's recipe, and carries its answers into the store. */
export class Builder {
  private requested?: { readonly recipe: Recipe; readonly options: BuildOptions };
  /** The sources in use whose files this session has. Giving one again would have it read again. */
  private given?: { readonly session: Session; readonly sources: ReadonlySet<string> };
  private scheduled?: Promise<void>;
  private releaseBusy?: () => void;
  private channelsAreCheap = false;
  /** The sources of the last finished picture. The camera goes to any others. */
  private framedSources = new Set<string>();

  /** Builds the present recipe, once for all the changes that one event makes. */
  build({ again = false } = {}): void {
    if (again) this.requested = undefined;
    this.scheduled ??= Promise.resolve()
      .then(() => {
        this.scheduled = undefined;
        this.request();
      })
      .finally(holdBusy());
  }

  /** Waits until the present recipe has been built, refused or cancelled. */
  async built(): Promise<void> {
    await this.scheduled;
    await useConnection.getState().session?.settled();
  }

  /** Stops loading and building, and puts the controls back to what the picture shows. */
  async cancel(): Promise<void> {
    const [cancelled, { summary, failure }] = [recipeOf(), useEditor.getState()];
    useConnection.getState().session?.cancel();
    const isOfThese = summary?.recipe.grids.some(({ id }) => cancelled.grids.some((grid) => grid.id === id));
    if (summary && isOfThese && !summary.partial && !failure) {
      const shown = { ...summary.recipe, export: cancelled.export };
      if (!dequal(shown, cancelled)) change(() => shown, 'Cancel');
      return;
    }
    await this.built();
    if (recipeOf() !== cancelled || dequal(useEditor.getState().summary?.recipe, cancelled)) return;
    const actions = [{ label: 'Build', run: () => this.build({ again: true }) }];
    this.fail({ message: 'The build was cancelled.' }, 'warning', actions);
  }

  follow({ summary, busy, progress, failure }: BuildState): void {
    if (busy) this.releaseBusy ??= holdBusy();
    // Between two sessions there is none, and the panels would collapse and lose their place.
    const isBetween = !summary && (busy || !useConnection.getState().session);
    if (summary !== useEditor.getState().summary && !isBetween) this.show(summary);
    const shown = busy ? (progress ?? BUILDING) : null;
    if (shown !== useEditor.getState().progress) useEditor.setState({ progress: shown });
    if (busy) return;
    if (failure) {
      this.fail(failure, 'error', this.remediesFor(failure));
    } else {
      if (useEditor.getState().failure) useEditor.setState({ failure });
      dismiss('build');
      if (summary && this.requested?.options.channels) dropLostColoring(summary);
    }
    this.releaseBusy?.();
    this.releaseBusy = undefined;
  }

  frameNewSources(): void {
    const [{ summary }, { viewport }] = [useEditor.getState(), useConnection.getState()];
    if (!summary || !viewport) return;
    const { recipe, grids, partial } = summary;
    const isNew = (gridId: string) =>
      recipe.grids.find(({ id }) => id === gridId)?.inputs.some(({ source }) => !this.framedSources.has(source));
    const fresh = grids.filter(({ id, isShown }) => isShown && isNew(id));
    const bounds = unionOfBoxes(fresh.map(({ result }) => result.worldBounds));
    if (bounds) viewport.frame(bounds);
    if (!partial) this.framedSources = new Set(recipe.sources.map(({ id }) => id));
  }

  private request(): void {
    const state = useEditor.getState();
    const [{ history, view, summary }, { session }, { requested }] = [state, useConnection.getState(), this];
    const [recipe, active] = [recipeOf(state), activeGridOf(state)];
    const passing = history.gesture !== undefined;
    const shown = channelsShown(view);
    const isColored = summary?.grids.some(({ base }) => shown.some((name) => base.channels.includes(name)));
    const channels = !passing || (this.channelsAreCheap && isColored === true);
    const isLarge = summary?.grids.some(({ base, steps }) => base.voxels > LARGE_GRID && steps.length > 0);
    const previews = history.gesture === SIZE_GESTURE;
    const carried = isLarge ? (channels ? shown : []) : undefined;
    const measured = active?.visible === false ? active.id : undefined;
    const options = { channels, passing, carried, previews, compares: view.layers.changes, measured };
    const isAnswered = requested?.recipe === recipe && (passing || dequal(requested.options, options));
    if (!session || isAnswered) return;
    this.requested = { recipe, options };
    this.giveFiles(session);
    session.build(recipe, options);
  }

  private giveFiles(session: Session): void {
    const { files } = useEditor.getState();
    const known = this.given?.session === session ? this.given.sources : undefined;
    const sources = new Set(recipeOf().sources.flatMap(({ id }) => (files.has(id) ? id : [])));
    session.addFiles(new Map([...files].filter(([id]) => sources.has(id) && !known?.has(id))));
    this.given = { session, sources };
  }

  private show(summary: Summary | null): void {
    if (summary && !summary.partial && this.requested?.options.channels)
      this.channelsAreCheap = costOfChannels(summary) < CHEAP_CHANNEL_MILLISECONDS;
    useEditor.setState((state) => {
      const { inspected } = state;
      const [before, now] = [state, { ...state, summary }].map((each) => summaryOf(inspected?.grid, each));
      // On another lattice, the same ijk is another place.
      const isSamePlace = now?.isShown && dequal(before?.result.lattice, now.result.lattice);
      return { summary, inspected: isSamePlace ? inspected : null };
    });
    this.frameNewSources();
  }

  private fail(failure: BuildFailure, kind: 'error' | 'warning', actions: MessageAction[]): void {
    if (failure.stack) console.error(failure.stack);
    useEditor.setState({ failure });
    showMessage({ topic: 'build', kind, text: failure.message, actions });
  }

  private remediesFor({ missing, suggestedSize: voxelSize, grid, mixesSystems }: BuildFailure): MessageAction[] {
    if (missing) return [{ label: 'Choose file', run: () => chooseFiles(missing) }];
    if (voxelSize && grid) {
      const resize = (recipe: Recipe) => changeGrid(recipe, grid, { resolution: { kind: 'size', voxelSize } });
      return [{ label: `Use ${formatSize(voxelSize)}`, run: () => change(resize, 'Voxel size') }];
    }
    if (mixesSystems && grid) {
      const join = () => change((recipe) => changeGrid(recipe, grid, { joinSystems: true }), 'Join systems');
      const split = () => change((recipe) => splitInputs(recipe, grid), 'Keep apart');
      const hasSeveral = recipeOf().grids.some(({ id, inputs }) => id === grid && inputs.length > 1);
      const refuse = hasSeveral ? { label: 'Keep apart', run: split } : { label: 'Go back', run: undo };
      return [refuse, { label: 'Join as they are', run: join }];
    }
    const retry = { label: 'Try again', run: () => this.build({ again: true }) };
    return useEditor.getState().history.past.length > 0 ? [{ label: 'Go back', run: undo }, retry] : [retry];
  }
}
