import count from '../../../shaders/build/count.wgsl';
import linkLowers from '../../../shaders/build/link-lowers.wgsl';
import linkUppers from '../../../shaders/build/link-uppers.wgsl';
import { vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Candidates } from './candidates';
import { markPass, type VoxelSource } from './source';
import { createTally, tallyTotals } from './tally';
import { type TileEntry, uploadTiles } from './tiles';
import { LEAF_BYTES, LOWER_BYTES, rootBytes, Tree } from './topology';

function occupiedTiles(candidates: Candidates, lowersPerTile: Uint32Array): TileEntry[] {
  const entries: TileEntry[] = [];
  let firstLower = 0;
  lowersPerTile.forEach((lowerCount, candidate) => {
    if (lowerCount > 0) entries.push({ tile: candidates.tiles[candidate], candidate, firstLower, lowerCount });
    firstLower += lowerCount;
  });
  return entries;
}

/** Asks the source for its leaves, and makes the nodes that lead to them. Null if it has none. */
export async function linkNodes(gpu: Gpu, source: VoxelSource, candidates: Candidates): Promise<Tree | null> {
  using marks = gpu.zeroed(candidates.count * 512);
  using tally = createTally(gpu, candidates.count);
  using lowersPerTile = gpu.zeroed(candidates.tiles.length * 4);
  const params = { candidateCount: candidates.count, clearsLeaves: !source.fill };
  const marked = { params, marks, candidates: candidates.list, tally: tally.buffer };
  source.mark(markPass('leaves', marks, candidates.root));
  gpu.forEach(count, 'countLeaves', candidates.count, { ...marked, lowersPerTile });

  const counts = await gpu.read(tally, lowersPerTile);
  const [lowerCount, leafCount] = tallyTotals(tally, counts);
  if (leafCount === 0) return null;
  const entries = occupiedTiles(candidates, new Uint32Array(counts, tally.size));

  using leaves = gpu.allocate(leafCount * LEAF_BYTES);
  using lowers = gpu.allocate(lowerCount * LOWER_BYTES);
  using root = gpu.allocate(rootBytes(entries.length));
  using tiles = uploadTiles(gpu, entries);
  using lowerOfCandidate = gpu.allocate(candidates.count * 4);
  gpu.run(linkLowers, 'linkLowers', candidates.count, { ...marked, lowerOfCandidate, lowers, leafParts: leaves });
  gpu.forEach(linkUppers, 'linkUppers', entries.length * 1024, {
    params: { tileCount: entries.length },
    candidateRoot: candidates.root,
    lowerOfCandidate,
    tiles,
    root,
  });
  const upperOrigins = entries.map(({ tile }) => vec3((axis) => tile[axis] * 4096));
  return new Tree({ root, lowers, leaves, upperOrigins, lowerCount, leafCount });
}
