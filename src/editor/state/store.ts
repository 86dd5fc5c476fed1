import { create } from 'zustand';
import type { Vec3 } from '../../base/vec3';
import { type History, startHistory } from '../../engine/history';
import { EMPTY_RECIPE, type FileSource, type GridRecipe, type Recipe, type SourceFiles } from '../../engine/recipe';
import type { BuildState } from '../../engine/session/session';
import { buildsAlike, type GridSummary } from '../../engine/session/summary';
import type { CoordinateSystem } from '../../model/points';
import { DEFAULT_OPTIONS, type NodeHighlight, type ViewOptions } from '../../viewer/types';

/** The viewport's options that the user sets. The up axis is part of the recipe, and tools set their own. */
export type ViewSettings = Omit<ViewOptions, 'up' | 'highlight' | 'markedVoxel' | 'crop' | 'brush' | 'measure'>;

export interface InspectedVoxel {
  readonly grid: string;
  readonly ijk: Vec3;
}

/**
 * What to do with files. `open` starts a new project, `add` puts one more grid in this one and `separate` one for each
 * file. A source asks for the file that it has lost.
 */
export type Intent = 'open' | 'add' | 'separate' | FileSource;

/** Plain data only. Whatever lives on the GPU is the session's. */
export interface EditorState extends Omit<BuildState, 'busy'> {
  /** It only grows, so that undo finds every file. */
  readonly files: SourceFiles;
  /** For the files that the browser's dialog gives next. */
  readonly intent: Intent;
  /** How many sets of files are being opened. */
  readonly openings: number;
  readonly history: History;
  /** The grid that controls and tools act on. `activeGridOf` falls back to another when it is gone. */
  readonly chosenGrid: string | null;
  readonly view: ViewSettings;
  readonly inspected: InspectedVoxel | null;
  readonly highlight: NodeHighlight | null;
  readonly dialog: 'export' | 'shortcuts' | 'autosaves' | 'columns' | null;
  /** Why the engine's scripts did not load. */
  readonly loadFailure: string | null;
  /** Why there is no GPU to work with. */
  readonly gpuFailure: string | null;
}

const { up, highlight, markedVoxel, crop, brush, measure, ...view } = DEFAULT_OPTIONS;

export const useEditor = create<EditorState>(() => ({
  history: startHistory(EMPTY_RECIPE),
  files: new Map(),
  intent: 'open',
  openings: 0,
  chosenGrid: null,
  view,
  summary: null,
  progress: null,
  failure: null,
  inspected: null,
  highlight: null,
  dialog: null,
  loadFailure: null,
  gpuFailure: null,
}));

export function recipeOf({ history }: EditorState = useEditor.getState()): Recipe {
  return history.present.recipe;
}

export function activeGridOf(state: EditorState = useEditor.getState()): GridRecipe | undefined {
  const { grids } = recipeOf(state);
  return grids.find(({ id }) => id === state.chosenGrid) ?? grids.find(({ visible }) => visible) ?? grids.at(0);
}

export function activeSummaryOf(state: EditorState = useEditor.getState()): GridSummary | undefined {
  return summaryOf(activeGridOf(state)?.id, state);
}

export function summaryOf(gridId: string | undefined, { summary } = useEditor.getState()): GridSummary | undefined {
  return summary?.grids.find(({ id }) => id === gridId);
}

/** The grid could not be built as it now is, so its picture and figures are of an earlier recipe. */
export function isOutOfDate(state: EditorState, gridId = activeGridOf(state)?.id): boolean {
  const { summary, failure } = state;
  if (!failure || !summary || !gridId || !summaryOf(gridId, state)) return false;
  return failure.grid === gridId || !buildsAlike(summary.recipe, recipeOf(state), gridId);
}

/** Of the active grid, where one of its sources says. */
export function systemOf(state: EditorState): CoordinateSystem | undefined {
  const used = new Set(activeGridOf(state)?.inputs.map(({ source }) => source));
  return state.summary?.sources.find(({ id, crs }) => crs && used.has(id))?.crs;
}

export function unitOf(state: EditorState): string | undefined {
  return systemOf(state)?.horizontalUnit;
}

export function chooseGrid(chosenGrid: string): void {
  useEditor.setState({ chosenGrid });
}

export function addFiles(added: SourceFiles): void {
  useEditor.setState(({ files }) => ({ files: new Map([...files, ...added]) }));
}

export function changeView(changes: Partial<ViewSettings>): void {
  useEditor.setState(({ view }) => ({ view: { ...view, ...changes } }));
}

/** Shows a voxel in the inspector and marks it in the viewport. */
export function inspect(voxel: InspectedVoxel | null): void {
  useEditor.setState(voxel ? { inspected: voxel, chosenGrid: voxel.grid } : { inspected: null });
}

export function showDialog(dialog: EditorState['dialog']): void {
  useEditor.setState({ dialog });
}
