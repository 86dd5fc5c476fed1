import { dequal } from 'dequal/lite';
import '../../base/disposable';
import { vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { COLOR } from '../../model/channel';
import { type Grid, partsOf } from '../../tree/grid';
import { bare } from '../../tree/layer';
import type { Cancellable } from '../../tree/source';
import { completed } from '../../tree/tiles/layers';
import { kept, type LayerWork } from '../../tree/tiles/work';
import { voxelsMoved } from '../edit/actions';
import { applyEdits } from '../edit/apply';
import { selectVoxels } from '../edit/select';
import type { Edit } from '../edit/types';
import type { Place, PointAction } from './actions';
import { paintsPoints, placeOfEdit, reachesPoints, regionSteps } from './edit-places';

// An edit takes voxels of the size at which it was made. It is therefore applied to the voxels that the points occupy
// at that size, whatever size the grid has now.

/** Such a selection depends on the grid's other voxels, and not only on where a voxel is. */
const followsConnections = (edit: Edit) => regionSteps(edit).some(({ region }) => region.shape === 'connected');

/** Points move by whole voxels, as the voxels did. */
function latticeOffset(way: Vec3, place: Place): Vec3 {
  const voxels = voxelsMoved(place, way);
  return vec3((axis) => voxels[axis] * place.lattice.voxelSize[axis]);
}

/** What edits other than moves leave of the voxels, with a colour of zero wherever they paint none. */
async function editedVoxels(gpu: Gpu, voxels: Grid, edits: readonly Edit[], options: Cancellable): Promise<Grid> {
  using owned = new DisposableStack();
  const schemas = edits.some(paintsPoints) ? [{ ...COLOR, background: [0] }] : [];
  const layers = voxels.layers.map(({ span, topology }) => completed({ gpu, owned }, bare(span, topology), schemas));
  using start = voxels.with(partsOf(layers));
  return await applyEdits(gpu, start, edits, options);
}

/** Edits in a row that were made at one size share one action, however many they are. */
export function editActions(gpu: Gpu, edits: readonly Edit[], current: Place, options: Cancellable): PointAction[] {
  const actions: PointAction[] = [];
  let row: { place: Place; edits: Edit[] } | undefined;
  for (const edit of edits.filter(reachesPoints)) {
    const place = placeOfEdit(edit, current);
    if (edit.kind === 'move') {
      const of = (occupied: Grid) => selectVoxels(gpu, occupied, edit.selection, options);
      actions.push({ kind: 'move', taken: { ...place, of }, offset: latticeOffset(edit.offset, place) });
      row = undefined;
    } else if (row && dequal(row.place, place)) row.edits.push(edit);
    else {
      const { edits: joined } = (row = { place, edits: [edit] });
      actions.push({
        kind: 'sift',
        after: { ...place, of: (occupied) => editedVoxels(gpu, occupied, joined, options) },
      });
    }
  }
  return actions;
}

export interface Connecting extends LayerWork {
  /** The grid, without channels, as it was seen at this place when the edit of this number was made. */
  seenAt(place: Place, index: number): Promise<Grid>;
}

/** As `editActions`, one by one, for edits that may select what is connected. `owned` takes the grids of those. */
export async function* connectingActions(
  work: Connecting,
  edits: readonly Edit[],
  current: Place,
): AsyncGenerator<PointAction> {
  const { gpu } = work;
  let done = 0;
  for (const [index, edit] of edits.entries()) {
    if (!reachesPoints(edit) || !followsConnections(edit)) continue;
    yield* editActions(gpu, edits.slice(done, index), current, work);
    done = index + 1;
    const place = placeOfEdit(edit, current);
    const seen = await kept(work, work.seenAt(place, index));
    if (edit.kind === 'move') {
      const taken = await kept(work, selectVoxels(gpu, seen, edit.selection, work));
      yield { kind: 'move', taken, offset: latticeOffset(edit.offset, place) };
    } else {
      const after = await kept(work, editedVoxels(gpu, seen, [edit], work));
      yield { kind: 'sift', before: edit.kind === 'keep' ? undefined : seen, after };
    }
  }
  yield* editActions(gpu, edits.slice(done), current, work);
}
