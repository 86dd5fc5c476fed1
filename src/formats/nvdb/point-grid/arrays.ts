import { asBytes } from '../../../base/binary';
import { alignUp } from '../../../base/bytes';
import type { Gpu } from '../../../gpu/gpu';
import { channelSchema } from '../../../model/channel';
import { type Affine, placeAll, scaleOf } from '../../../model/placement';
import { valueMapOf } from '../../../tree/channels/move-values';
import type { CloudPart } from '../../exported';
import { vectorTypeOf } from '../../volume/vector-types';
import { dataBlocks } from '../blind-channels';
import type { GridHeader, StoredBlindBlock } from '../header';
import type { BlindPayload, GridImage } from '../image/image';
import { writeBytes } from '../image/span';
import type { StoredGrid } from '../open';
import { ALIGNMENT } from '../structs';
import { TYPE_INFO, valueBytes } from '../types';

/** Every writer of `PointPosition`, which is OpenVDB's `P`, stores the offset in the voxel. */
const POSITIONS = ['WorldCoords', 'GridCoords', 'VoxelCoords', 'PointPosition'];

/** The blind blocks of a point grid that have a value for each point. */
export function pointArrays(header: GridHeader): { positions?: StoredBlindBlock; attributes: StoredBlindBlock[] } {
  const blocks = dataBlocks(header).filter(
    ({ dataType, valueSize }) => dataType !== 'Unknown' && valueSize === valueBytes(TYPE_INFO[dataType]),
  );
  const positions = blocks.find(
    ({ semantic, dataType }) => POSITIONS.includes(semantic) && TYPE_INFO[dataType].components === 3,
  );
  const attributes = blocks.filter((block) => block !== positions && block.valueCount === positions?.valueCount);
  return { positions, attributes };
}

/** What the points of a point grid tell the writer of another. */
export interface PointGridFile {
  readonly format: 'nvdb';
  readonly grid: StoredGrid;
}

function gridOf({ source }: CloudPart): StoredGrid | undefined {
  const file = source.stored?.file;
  return file?.format === 'nvdb' ? (file as PointGridFile).grid : undefined;
}

/** A copy of an array's bytes, with its vectors as they are after the motion. */
function movedRows(bytes: Uint8Array, { name, dataType }: StoredBlindBlock, motion: Affine): Uint8Array {
  const Numbers = dataType === 'Vec3f' ? Float32Array : dataType === 'Vec3d' ? Float64Array : undefined;
  const schema = channelSchema({
    name,
    type: 'f32',
    components: 3,
    semantic: 'vector',
    vectorType: vectorTypeOf(name),
  });
  const map = Numbers && valueMapOf(schema, { ...motion, factor: scaleOf(motion) });
  if (!map) return bytes;
  const vectors = Float64Array.from(new Numbers(Uint8Array.from(bytes).buffer));
  placeAll(vectors, map);
  return asBytes(new Numbers(vectors));
}

/**
 * The attributes of some point grids, for a new one that has some of their points. Where a source lacks an attribute that
 * another has, its points have zeros.
 * @param numbered Gives the new grid with the encoding `id`, in which the points are numbered on from part to part.
 */
export async function carriedArrays(
  gpu: Gpu,
  parts: readonly CloudPart[],
  numbered: () => Promise<GridImage>,
): Promise<BlindPayload[]> {
  const grids = parts.map(gridOf);
  const arrays = grids.map((grid) => (grid ? pointArrays(grid.header).attributes : []));
  const keyOf = ({ name, dataType }: StoredBlindBlock) => `${dataType} ${name}`;
  const blocks = new Map(arrays.flat().map((block) => [keyOf(block), block] as const));
  if (blocks.size === 0) return [];
  using image = await numbered();
  const [{ valueCount }] = image.layout.blind;
  const ids = new Uint32Array((await image.read(image.layout.blindData[0], 4 * valueCount)).slice().buffer);
  const payloads: BlindPayload[] = [];
  for (const [key, block] of blocks) {
    const size = block.valueSize;
    const rows = new Uint8Array(alignUp(valueCount * size, ALIGNMENT));
    let first = 0;
    for (const [index, { records, motion }] of parts.entries()) {
      const own = arrays[index].find((other) => keyOf(other) === key);
      const bytes = own && (await grids[index]?.read(own.offset, own.valueCount * size));
      const stored = movedRows(bytes ?? new Uint8Array(), block, motion);
      ids.forEach((id, row) => {
        const from = (id - first) * size;
        if (from >= 0 && from < stored.length) rows.set(stored.subarray(from, from + size), row * size);
      });
      first += records;
    }
    payloads.push({ ...block, valueCount, write: (span) => writeBytes(gpu, span, 0, rows) });
  }
  return payloads;
}
