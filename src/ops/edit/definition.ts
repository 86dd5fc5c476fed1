import { lazy } from '../../base/lazy';
import type { Gpu } from '../../gpu/gpu';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { defineStep } from '../definition';
import { type Edit, onlyRemovesVoxels } from './types';

const NO_EDIT: Edit = { kind: 'delete', selection: [] };

const applyEdits = lazy(async () => {
  const [{ applyEdits }, { checkEdit }] = await Promise.all([import('./apply'), import('./check')]);
  return (gpu: Gpu, grid: Grid, edits: readonly Edit[], options: Cancellable) =>
    applyEdits(gpu, grid, edits.map(checkEdit), options);
});
const select = lazy(async () => (await import('./select')).selectVoxels);

/** Applies brush strokes and actions on selections, in order. */
async function edit(gpu: Gpu, grid: Grid, edits: readonly Edit[], options: Cancellable = {}): Promise<Grid> {
  using edited = await applyEdits(gpu, grid, edits, options);
  // A recipe's steps tell a writer that a grid was painted. A bare grid has to say so itself.
  const paint = edits.some((each) => 'color' in each) ? edited.colors : undefined;
  return edited.with({
    channels: edited.channels.map((channel) => (channel === paint ? { ...paint, isChosen: true } : channel)),
  });
}

export const editStep = defineStep({
  label: 'Edit',
  help: 'A brush stroke, or an action on a selection, in world units',
  group: 'edit',
  parameters: { edit: { kind: 'data', label: 'Edit', default: NO_EDIT as Edit, required: true } },
  joins: true,
  effect({ edit }) {
    if (onlyRemovesVoxels(edit)) return undefined;
    return edit.kind === 'add'
      ? 'addsPaintedVoxels'
      : edit.kind === 'move' || edit.kind === 'smooth'
        ? 'addsVoxels'
        : 'paints';
  },
  apply: ({ gpu, signal }, grid, ...steps) =>
    applyEdits(
      gpu,
      grid,
      steps.map(({ edit }) => edit),
      { signal },
    ),
  methods: { edit, select },
});
