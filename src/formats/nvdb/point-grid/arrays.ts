import { alignUp, type ByteSource } from '../../../base/bytes';
import type { Gpu } from '../../../gpu/gpu';
import { dataBlocks } from '../blind-channels';
import { type GridHeader, readGridHeader, type StoredBlindBlock } from '../header';
import type { BlindPayload, GridImage } from '../image/image';
import { writeBytes } from '../image/span';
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

/**
 * The attributes of some point grids, for a new one that has some of their points. Where one lacks an attribute that another
 * has, its points have zeros.
 * @param numbered Gives the new grid with the encoding `id`, in which the points are numbered on from grid to grid.
 */
export async function carriedArrays(
  gpu: Gpu,
  grids: readonly ByteSource[],
  numbered: () => Promise<GridImage>,
): Promise<BlindPayload[]> {
  const arrays = (await Promise.all(grids.map(readGridHeader))).map(pointArrays);
  const keyOf = ({ name, dataType }: StoredBlindBlock) => `${dataType} ${name}`;
  const blocks = new Map(arrays.flatMap(({ attributes }) => attributes.map((block) => [keyOf(block), block] as const)));
  if (blocks.size === 0) return [];
  using image = await numbered();
  const [{ valueCount }] = image.layout.blind;
  const ids = new Uint32Array((await image.read(image.layout.blindData[0], 4 * valueCount)).slice().buffer);
  const payloads: BlindPayload[] = [];
  for (const [key, block] of blocks) {
    const size = block.valueSize;
    const rows = new Uint8Array(alignUp(valueCount * size, ALIGNMENT));
    let first = 0;
    for (const [index, { positions, attributes }] of arrays.entries()) {
      const own = attributes.find((other) => keyOf(other) === key);
      const stored = own ? await grids[index].read(own.offset, own.valueCount * size) : new Uint8Array();
      ids.forEach((id, row) => {
        const from = (id - first) * size;
        if (from >= 0 && from < stored.length) rows.set(stored.subarray(from, from + size), row * size);
      });
      first += positions?.valueCount ?? 0;
    }
    payloads.push({ ...block, valueCount, write: (span) => writeBytes(gpu, span, 0, rows) });
  }
  return payloads;
}
