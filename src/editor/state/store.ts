import { create } from 'zustand';
import type { Vec3 } from '../../base/vec3';
import type { Progress } from '../../engine/evaluate/evaluation';
import { type History, startHistory } from '../../engine/history';
import { EMPTY_RECIPE, type GridRecipe, type Recipe } from '../../engine/recipe';
import { DEFAULT_OPTIONS, type NodeHighlight, type ViewOptions } from '../../viewer/types';
import type { GridSummary, Summary } from './summary';

/** The viewport's options that the user sets. The up axis is part of the recipe, and tools set their own. */
export type ViewSettings = Omit<ViewOptions, 'up' | 'highlight' | 'markedVoxel' | 'crop' | 'brush' | 'measure'>;

export interface InspectedVoxel {
  readonly grid: string;
  readonly ijk: Vec3;
}

/** Plain data only. Whatever lives on the GPU is in `runtime`. */
export interface EditorState {
  readonly history: History;
  /** The grid that controls and tools act on. `activeGridOf` falls back to another when it is gone. */
  readonly chosenGrid: string | null;
  readonly view: ViewSettings;
  /** Describes `runtime.evaluation`, and changes with it. */
  readonly summary: Summary | null;
  /** Of loading and building. */
  readonly progress: Progress | null;
  readonly inspected: InspectedVoxel | null;
  readonly highlight: NodeHighlight | null;
  readonly dialog: 'export' | 'shortcuts' | 'autosaves' | null;
  /** Counts changes of `runtime.device` and `runtime.viewport`. */
  readonly connection: number;
  /** Why there is no GPU to work with. */
  readonly gpuFailure: string | null;
}

const { up, highlight, markedVoxel, crop, brush, measure, ...view } = DEFAULT_OPTIONS;

export const useEditor = create<EditorState>(() => ({
  history: startHistory(EMPTY_RECIPE),
  chosenGrid: null,
  view,
  summary: null,
  progress: null,
  inspected: null,
  highlight: null,
  dialog: null,
  connection: 0,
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
  const active = activeGridOf(state);
  return state.summary?.grids.find(({ id }) => id === active?.id);
}

/** Of the coordinates, where the first source says. */
export function unitOf({ summary }: EditorState): string | undefined {
  return summary?.sources.at(0)?.crs?.horizontalUnit;
}

export function chooseGrid(chosenGrid: string): void {
  useEditor.setState({ chosenGrid });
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
