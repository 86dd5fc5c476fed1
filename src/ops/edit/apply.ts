import { dispose } from '../../base/disposable';
import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { inverted, keepsAxes, worldBox } from '../../model/placement';
import { withGapsForeseen } from '../../tree/channels/gaps';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { changeWhole } from '../../tree/tiles/whole';
import { clipIndices } from '../clip/clip';
import { orLevelSet } from '../level-set/dispatch';
import { applyToSelection } from './actions';
import { checkEdit } from './check';
import { frameOf } from './frame';
import { strokesInLattice } from './placed';
import { voxelsInBox } from './select';
import { StrokePlan } from './stroke-plan';
import { strokingTiles } from './stroke-tiles';
import { applyStrokes } from './strokes';
import { type Crop, type Edit, isStroke, type SelectionEdit } from './types';

/** Keeps a batch's buffers small and its submissions short. */
const BATCH_STAMPS = 2 ** 18;

function asSelectionEdit(edit: SelectionEdit | Crop): SelectionEdit {
  if (edit.kind !== 'crop') return edit;
  const { min, max, frame } = edit;
  return { kind: 'keep', selection: [{ mode: 'add', region: { shape: 'box', min, max }, frame }] };
}

function applyToWhole(gpu: Gpu, grid: Grid, edit: SelectionEdit | Crop, options: Cancellable): Promise<Grid> {
  const { placement, lattice } = grid;
  // A crop takes inactive values away too.
  if (edit.kind === 'crop' && (!placement || keepsAxes(placement))) {
    const box = placement ? worldBox(inverted(placement), edit) : edit;
    return clipIndices(gpu, grid, voxelsInBox(box, lattice, edit.frame ?? frameOf(lattice)), options);
  }
  return applyToSelection(gpu, grid, asSelectionEdit(edit), options);
}

async function strokeWhole(gpu: Gpu, grid: Grid, plan: StrokePlan, options: Cancellable): Promise<Grid> {
  const tiles = strokingTiles(plan);
  // A brush gives new voxels a colour and nothing else.
  const adds = plan.runsIn(grid).some(({ kind }) => kind === 'add');
  using ready = withGapsForeseen(gpu, grid, adds ? [grid.colors ? [grid.colors] : []] : []);
  return await changeWhole(gpu, ready, { apply: (voxels) => applyStrokes(gpu, voxels, plan, options), tiles }, options);
}

async function editVoxels(gpu: Gpu, grid: Grid, edits: readonly Edit[], options: Cancellable = {}): Promise<Grid> {
  edits.forEach((edit) => checkEdit(edit));
  let current = grid.share();
  const advance = async (step: Promise<Grid>) => {
    const edited = await step;
    dispose(current);
    current = edited;
  };
  try {
    let plan: StrokePlan | undefined;
    for (const [index, edit] of edits.entries()) {
      options.signal?.throwIfAborted();
      if (edit.kind === 'smooth')
        throw new InputError('Only a level set can be smoothed. Put the step Level set before the stroke.');
      if (!isStroke(edit)) {
        await advance(applyToWhole(gpu, current, edit, options));
        continue;
      }
      plan ??= new StrokePlan(current.lattice);
      for (const stroke of strokesInLattice(edit, current.placement)) plan.add(stroke);
      const next = edits.at(index + 1);
      if (next && isStroke(next) && plan.stampCount < BATCH_STAMPS) continue;
      await advance(strokeWhole(gpu, current, plan, options));
      plan = undefined;
    }
    return current.share();
  } finally {
    dispose(current);
  }
}

/** Applies the edits in order. Consecutive strokes share their builds, with the result that they give one by one. */
export const applyEdits = orLevelSet((all) => all.applyEdits, editVoxels);
