import shader from '../../../../shaders/formats/nvdb/upper-ends.wgsl';
import { CapacityError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import type { Vec3 } from '../../../base/vec3';
import type { Gpu } from '../../../gpu/gpu';
import type { BoundField } from '../../../tree/channels/field';
import type { Tree } from '../../../tree/topology';
import { UPPER_SPAN } from '../../nvdb/structs';

const MAX_TILES = 2 ** 20;

/**
 * The origins of the root tiles that a level set encloses: the gaps along z between two upper nodes that both meet
 * them on the enclosed side. Every other gap is open to infinity.
 */
export async function enclosedTiles(
  gpu: Gpu,
  tree: Tree,
  field: BoundField,
  enclosesNegative: boolean,
): Promise<Vec3[]> {
  const { upperOrigins, upperCount } = tree;
  const gaps = upperOrigins.slice(1).flatMap(([x, y, end], before) => {
    const [lastX, lastY, lastZ] = upperOrigins[before];
    const tiles = x === lastX && y === lastY ? (end - lastZ) / UPPER_SPAN - 1 : 0;
    return tiles > 0 ? [{ before, tiles }] : [];
  });
  if (gaps.length === 0) return [];

  const corners = 2 * upperCount;
  using ends = gpu.allocate(corners * 4);
  gpu.forEach(shader, 'findEnds', corners, { ...field, ...tree.bind('grid'), params: { corners }, ends });
  const isNegative = new Uint32Array(await gpu.read(ends));
  const enclosed = gaps.filter(({ before }) =>
    [2 * before + 1, 2 * before + 2].every((corner) => Boolean(isNegative[corner]) === enclosesNegative),
  );
  const total = enclosed.reduce((sum, { tiles }) => sum + tiles, 0);
  if (total > MAX_TILES) {
    const message = `This level set encloses ${formatCount(total)} root tiles, and the limit is ${formatCount(MAX_TILES)}.`;
    throw new CapacityError(message, total / MAX_TILES);
  }
  return enclosed.flatMap(({ before, tiles }) => {
    const [x, y, z] = upperOrigins[before];
    return Array.from({ length: tiles }, (_, tile): Vec3 => [x, y, z + (tile + 1) * UPPER_SPAN]);
  });
}
