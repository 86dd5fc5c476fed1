import { dispose } from '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { applyToSelection } from './actions';
import { checkEdit } from './check';
import { StrokePlan } from './stroke-plan';
import { applyStrokes } from './strokes';
import { type Crop, type Edit, isStroke, type SelectionEdit } from './types';

/** Keeps a batch's buffers small and its submissions short. */
const BATCH_STAMPS = 2 ** 18;

function asSelectionEdit(edit: SelectionEdit | Crop): SelectionEdit {
  if (edit.kind !== 'crop') return edit;
  const { min, max, frame } = edit;
  return { kind: 'keep', selection: [{ mode: 'add', region: { shape: 'box', min, max }, frame }] };
}

/** Applies the edits in order. Consecutive strokes share their builds, with the result that they give one by one. */
export async function applyEdits(
  gpu: Gpu,
  grid: Grid,
  edits: readonly Edit[],
  options: Cancellable = {},
): Promise<Grid> {
  edits.forEach((edit) => checkEdit(edit));
  let current = grid.share();
  const advance = async (step: Promise<Grid>) => {
    using edited = await step;
    const placed = await Grid.place(gpu, edited, options);
    dispose(current);
    current = placed;
  };
  try {
    let plan: StrokePlan | undefined;
    for (const [index, edit] of edits.entries()) {
      options.signal?.throwIfAborted();
      if (!isStroke(edit)) {
        await advance(applyToSelection(gpu, current, asSelectionEdit(edit), options));
        continue;
      }
      plan ??= new StrokePlan(current.lattice);
      plan.add(edit);
      const next = edits.at(index + 1);
      if (next && isStroke(next) && plan.stampCount < BATCH_STAMPS) continue;
      await advance(applyStrokes(gpu, current, plan, options));
      plan = undefined;
    }
    return current.share();
  } finally {
    dispose(current);
  }
}
