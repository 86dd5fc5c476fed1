import count from '../../shaders/tree/build/count.wgsl';
import linkLowers from '../../shaders/tree/build/link-lowers.wgsl';
import linkUppers from '../../shaders/tree/build/link-uppers.wgsl';
import type { Vec3 } from '../base/vec3';
import type { Gpu } from '../gpu/gpu';
import type { Candidates } from './candidates';
import { type TileEntry, uploadTiles } from './root-entries';
import { markPass, type VoxelSource } from './source';
import { Tally } from './tally';
import { LEAF_BYTES, LOWER_BYTES, rootBytes, Tree } from './topology';

function occupiedTiles(candidates: Candidates, lowersPerTile: Uint32Array): TileEntry[] {
  const entries: TileEntry[] = [];
  let firstLower = 0;
  lowersPerTile.forEach((lowerCount, candidate) => {
    if (lowerCount > 0) entries.push({ tile: candidates.tiles[candidate], firstLower, lowerCount, candidate });
    firstLower += lowerCount;
  });
  return entries;
}

/** Asks the source for its leaves, and makes the nodes that lead to them. Null if it has none. */
export async function linkNodes(gpu: Gpu, source: VoxelSource, found: Candidates): Promise<Tree | null> {
  const { count: candidateCount, list: candidates, root: candidateRoot } = found;
  using marks = gpu.zeroed(candidateCount * 512);
  using counts = new Tally(gpu, candidateCount, found.tiles.length);
  const tally = counts.buffer;
  await source.mark(markPass('leaves', marks, candidateRoot));
  gpu.forEach(count, 'countLeaves', candidateCount, { params: { candidateCount }, marks, candidates, tally });

  const { totals, report } = await counts.read();
  const [lowerCount, leafCount] = totals;
  if (leafCount === 0) return null;
  const entries = occupiedTiles(found, report);

  using leaves = gpu.allocate(leafCount * LEAF_BYTES);
  using lowers = gpu.allocate(lowerCount * LOWER_BYTES);
  using root = gpu.allocate(rootBytes(entries.length));
  using tiles = uploadTiles(gpu, entries);
  using lowerOfCandidate = gpu.allocate(candidateCount * 4);
  const params = { candidateCount, clearsLeaves: !source.fill, tileCount: entries.length };
  const resources = {
    params,
    marks,
    candidates,
    tally,
    lowerOfCandidate,
    lowers,
    leafParts: leaves,
    candidateRoot,
    tiles,
    root,
  };
  gpu.run(linkLowers, 'linkLowers', candidateCount, resources);
  gpu.forEach(linkUppers, 'linkUppers', entries.length * 1024, resources);
  const upperOrigins = entries.map(({ tile }): Vec3 => [tile[0] * 4096, tile[1] * 4096, tile[2] * 4096]);
  return new Tree({ root, lowers, leaves, upperOrigins, lowerCount, leafCount });
}
