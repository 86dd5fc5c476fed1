import { lowestBit } from '../../base/bits';
import { vec3, type Vec3 } from '../../base/vec3';
import type { Leaves } from '../../model/leaf-grid';
import type { Affine } from '../../model/placement';
import { LEAF_WORDS } from '../nvdb/structs';

/** The widest that a model may be. */
const MODEL_SPAN = 256;

export interface PlacedModel {
  /** Of its voxel 0,0,0 in the scene. */
  readonly corner: Vec3;
  readonly size: Vec3;
  /** A word each, with x, y, z and the place in the palette from the lowest byte up. */
  voxels: Uint32Array;
  count: number;
}

/**
 * Cuts a grid into models.
 * @param toScene Takes its indices to whole numbers from `low` to `high`.
 * @param indexAt The place in the palette of the voxel with a rank.
 */
export function modelsOf(
  { origins, masks }: Leaves,
  { matrix, translation }: Affine,
  { min: low, max: high }: { min: Vec3; max: Vec3 },
  indexAt: (rank: number) => number,
): PlacedModel[] {
  const models = new Map<number, PlacedModel>();
  const counts = vec3((axis) => Math.floor((high[axis] - low[axis]) / MODEL_SPAN) + 1);
  const place = new Int32Array(3);
  function modelAtPlace(): PlacedModel {
    const key = ((place[0] >> 8) * counts[1] + (place[1] >> 8)) * counts[2] + (place[2] >> 8);
    let model = models.get(key);
    if (!model) {
      const corner = vec3((axis) => low[axis] + (place[axis] & -MODEL_SPAN));
      const size = vec3((axis) => Math.min(MODEL_SPAN, high[axis] - corner[axis] + 1));
      models.set(key, (model = { corner, size, voxels: new Uint32Array(16), count: 0 }));
    } else if (model.count === model.voxels.length) {
      const larger = new Uint32Array(2 * model.count);
      larger.set(model.voxels);
      model.voxels = larger;
    }
    return model;
  }
  for (let word = 0, rank = 0; word < masks.length; word++) {
    const leaf = 3 * Math.floor(word / LEAF_WORDS);
    for (let rest = masks[word] | 0; rest !== 0; rest &= rest - 1) {
      const bit = 32 * (word % LEAF_WORDS) + lowestBit(rest);
      const x = origins[leaf] + (bit >> 6);
      const y = origins[leaf + 1] + ((bit >> 3) & 7);
      const z = origins[leaf + 2] + (bit & 7);
      for (let row = 0; row < 3; row++)
        place[row] =
          matrix[3 * row] * x + matrix[3 * row + 1] * y + matrix[3 * row + 2] * z + translation[row] - low[row];
      const model = modelAtPlace();
      model.voxels[model.count++] =
        (place[0] & 255) | ((place[1] & 255) << 8) | ((place[2] & 255) << 16) | (indexAt(rank++) << 24);
    }
  }
  return [...models.values()];
}
