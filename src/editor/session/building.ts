import { dequal } from 'dequal/lite';
import { unionOfBoxes } from '../../base/vec3';
import type { Evaluation } from '../../engine/evaluate/evaluation';
import type { LiveOptions, LiveState } from '../../engine/evaluate/live';
import { MissingSourceError } from '../../engine/evaluate/sources';
import type { Recipe } from '../../engine/recipe';
import { formatSize, VoxelSizeError } from '../../ops/points/fitting-size';
import { channelOf, type ViewOptions } from '../../viewer/types';
import { holdBusy } from '../state/busy';
import { change, undo } from '../state/changes';
import { setVoxelSize } from '../state/grid-changes';
import { dismiss, type MessageAction, reportError, showMessage } from '../state/messages';
import { runtime } from '../state/runtime';
import { recipeOf, useEditor } from '../state/store';
import { summarise } from '../state/summary';
import { chooseFiles } from './file-chooser';
import { showScene } from './scene';

/** Channels that are shown, and cost less than this with their steps, follow a drag, so that the picture keeps its colours. */
const CHEAP_CHANNEL_MILLISECONDS = 30;

const BUILDING = { task: 'Building', fraction: 0 };

let requested: { readonly recipe: Recipe; readonly options: LiveOptions } | undefined;
let scheduled: Promise<void> | undefined;
let releaseBusy: (() => void) | undefined;
let channelsAreCheap = false;
/** The sources of the last finished picture. The camera goes to any others. */
let framedSources = new Set<string>();

/** Colour is always among them, because tools paint and pick it. */
function channelsShown({ colorBy, style }: Pick<ViewOptions, 'colorBy' | 'style'>): string[] {
  return ['color', channelOf(colorBy) ?? [], style === 'volume' ? 'count' : []].flat();
}

function request(): void {
  const { history, view } = useEditor.getState();
  const { recipe } = history.present;
  const passing = history.gesture !== undefined;
  const shown = channelsShown(view);
  const isColored = runtime.evaluation?.grids.some(({ base }) => shown.some((name) => base.channel(name)));
  const channels = !passing || (channelsAreCheap && isColored === true);
  const options = { channels, passing, shown: channels ? shown : [] };
  const isAnswered = requested?.recipe === recipe && (passing || dequal(requested.options, options));
  if (!runtime.project || isAnswered) return;
  requested = { recipe, options };
  runtime.project.request(recipe, runtime.files, options);
}

/** Builds the present recipe, once for all the changes that one event makes. */
export function build({ again = false } = {}): void {
  if (again) requested = undefined;
  scheduled ??= Promise.resolve()
    .then(() => {
      scheduled = undefined;
      request();
    })
    .finally(holdBusy());
}

/** Waits until the present recipe has been built, refused or cancelled. */
export async function built(): Promise<LiveState | undefined> {
  await scheduled;
  return runtime.project?.settled();
}

/** Stops loading and building, and puts the controls back to what the picture shows. */
export async function cancelBuild(): Promise<void> {
  const cancelled = recipeOf();
  runtime.project?.cancel();
  const shown = (await built())?.evaluation?.recipe;
  if (recipeOf() !== cancelled || shown === cancelled) return;
  if (shown) return change(() => shown, 'Cancel');
  const actions = [{ label: 'Build', run: () => build({ again: true }) }];
  showMessage({ topic: 'build', kind: 'warning', text: 'The build was cancelled.', actions });
}

function remediesFor(error: Error): MessageAction[] {
  if (error instanceof MissingSourceError) return [{ label: 'Choose file', run: () => chooseFiles(error.source) }];
  if (error instanceof VoxelSizeError) {
    return [{ label: `Use ${formatSize(error.suggestedSize)}`, run: () => setVoxelSize(error.suggestedSize) }];
  }
  const retry = { label: 'Try again', run: () => build({ again: true }) };
  return useEditor.getState().history.past.length > 0 ? [{ label: 'Go back', run: undo }, retry] : [retry];
}

export function frameNewSources(): void {
  const { evaluation, viewport } = runtime;
  if (!evaluation || !viewport) return;
  const { recipe, grids, partial } = evaluation;
  const isNew = (gridId: string) =>
    recipe.grids.find(({ id }) => id === gridId)?.inputs.some(({ source }) => !framedSources.has(source));
  const bounds = unionOfBoxes(grids.filter(({ id }) => isNew(id)).map(({ grid }) => grid.worldBounds));
  if (bounds) viewport.frame(bounds);
  if (!partial) framedSources = new Set(recipe.sources.map(({ id }) => id));
}

function show(evaluation: Evaluation | undefined): void {
  runtime.evaluation = evaluation;
  // First, so that the GPU draws while React does.
  showScene();
  if (evaluation && !evaluation.partial && requested?.options.channels) {
    const costs = evaluation.grids.flatMap((grid) => [
      grid.channelMilliseconds,
      ...grid.steps.map((step) => step.milliseconds),
    ]);
    channelsAreCheap = costs.reduce((total, cost) => total + cost, 0) < CHEAP_CHANNEL_MILLISECONDS;
  }
  const summary = evaluation ? summarise(evaluation) : null;
  useEditor.setState(({ inspected, summary: earlier }) => {
    const [before, now] = [earlier, summary].map((each) => each?.grids.find(({ id }) => id === inspected?.grid));
    // On another lattice, the same ijk is another place.
    return { summary, inspected: dequal(before?.result.lattice, now?.result.lattice) ? inspected : null };
  });
  frameNewSources();
}

/** Carries what the live project reports into the store and the viewport. */
export function onBuildChange({ evaluation, busy, progress, error }: LiveState): void {
  if (busy) releaseBusy ??= holdBusy();
  runtime.viewport?.pauseRefining(busy);
  if (evaluation !== runtime.evaluation) show(evaluation);
  const shown = busy ? (progress ?? BUILDING) : null;
  if (shown !== useEditor.getState().progress) useEditor.setState({ progress: shown });
  if (busy) return;
  if (error) reportError(error, 'build', remediesFor(error));
  else dismiss('build');
  releaseBusy?.();
  releaseBusy = undefined;
}
