import { CapacityError, InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { AXES, isVec3, vec3, ZERO } from '../../base/vec3';
import { type Affine, composed, IDENTITY, scaled } from '../../model/placement';
import type { Attributes, Model, VoxContent } from './chunks';

/** Counting a node once for each way to it. */
const MAX_NODES = 2 ** 20;
const UNTURNED = 4;

export interface Instance {
  readonly model: Model;
  /** From a voxel's place in its model to its centre, where voxel 0,0,0 of the scene lies between 0 and 1. */
  readonly affine: Affine;
}

/** A turn is a byte: the columns of the first two rows' entries in two bits each, and then the three rows' signs. */
function transformOf(frame: Attributes): Affine {
  const turn = Number(frame.get('_r') ?? UNTURNED) || UNTURNED;
  const columns = [turn & 3, (turn >> 2) & 3, 3 - (turn & 3) - ((turn >> 2) & 3)];
  const translation = frame.get('_t')?.trim().split(/\s+/).map(Number) ?? ZERO;
  if (!isVec3(translation) || !AXES.every((axis) => columns.includes(axis)))
    throw new InputError('is damaged: a part has no valid position or turn');
  const entry = (row: number, column: number) => (columns[row] === column ? 1 - 2 * ((turn >> (4 + row)) & 1) : 0);
  return { matrix: AXES.flatMap((row) => AXES.map((column) => entry(row, column))), translation };
}

/** The visible models of the first frame. A file without a scene has one model for each frame. */
export function instancesOf({ nodes, models, hiddenLayers }: VoxContent): {
  instances: Instance[];
  hasHidden: boolean;
} {
  const instances: Instance[] = [];
  let hasHidden = false;
  if (nodes.size === 0) {
    const affine = scaled([1, 1, 1], [0.5, 0.5, 0.5]);
    return { instances: models.slice(0, 1).map((model) => ({ model, affine })), hasHidden };
  }
  const pending = [{ id: 0, above: IDENTITY, depth: 0 }];
  let reached = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const node = nodes.get(next.id);
    if (!node || next.depth > nodes.size) throw new InputError('is damaged: its scene is not a tree');
    if ((reached += node.children.length) > MAX_NODES)
      throw new CapacityError(`has a scene of more than ${formatCount(MAX_NODES)} parts`);
    if (node.attributes.get('_hidden') === '1' || hiddenLayers.has(node.layer ?? NaN)) {
      hasHidden = true;
      continue;
    }
    const above = node.frame ? composed(next.above, transformOf(node.frame)) : next.above;
    for (const id of node.children.toReversed()) pending.push({ id, above, depth: next.depth + 1 });
    if (node.model === undefined) continue;
    const model = models[node.model] as Model | undefined;
    if (!model) throw new InputError('is damaged: its scene names a model that it lacks');
    // A model turns about the corner of a voxel at its middle.
    const centred = vec3((axis) => 0.5 - Math.floor(model.size[axis] / 2));
    instances.push({ model, affine: composed(above, scaled([1, 1, 1], centred)) });
  }
  return { instances, hasHidden };
}
