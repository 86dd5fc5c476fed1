import { GROUP } from '../../../shaders/gpu/dispatch.wgsl';
import flood from '../../../shaders/ops/islands/flood.wgsl';
import join from '../../../shaders/ops/islands/join.wgsl';
import keep from '../../../shaders/ops/islands/keep.wgsl';
import { alignUp } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { intersectionOfBoxes, type Vec3, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { exclusiveScan } from '../../gpu/scan';
import type { Resources, Shader } from '../../gpu/shader';
import { subset } from '../../tree/channels/follow';
import type { Grid } from '../../tree/grid';
import { filterTopology } from '../../tree/sets/filter';
import { axesApart, type Neighbours } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { expandingTiles, openingTileRims } from '../../tree/tiles/rules';
import { Topology } from '../../tree/topology';

export interface Connectivity extends Cancellable {
  /** Which voxels touch. The default is 26. */
  readonly neighbours?: Neighbours;
}

const MAX_ISLAND = 2 ** 32 - 1;
const LATER_NEIGHBOURS = 13;
/** For a leaf of 256 pieces. */
const LEAF_STEPS = 128;

/** Turns counts by leaf into prefix sums, and reads their total. */
async function sumByLeaf(gpu: Gpu, counts: OwnedBuffer, leafCount: number): Promise<number> {
  using total = exclusiveScan(gpu, counts, leafCount + 1);
  return new Uint32Array(await gpu.read(total))[0];
}

/** The islands of `enough` voxels, or the one that holds `seed`. */
async function keepIslands(
  gpu: Gpu,
  topology: Topology,
  { enough = 1, seed }: { readonly enough?: number; readonly seed?: Vec3 },
  options: Connectivity,
): Promise<Topology> {
  const constants = { AXES: axesApart(options.neighbours ?? 26) };
  using source = topology.share();
  const { leafCount } = source;
  const overLeaves = (shader: Shader, entry: string, resources: Resources, steps: number, threadsPerLeaf = 1) => {
    options.signal?.throwIfAborted();
    gpu.forEach(shader, entry, { count: alignUp(leafCount, GROUP) * threadsPerLeaf, steps }, resources, constants);
  };

  using firstPiece = gpu.zeroed((leafCount + 1) * 4);
  using firstLabelWord = gpu.zeroed((leafCount + 1) * 4);
  const leaves = { ...source.bind('source'), firstPiece, firstLabelWord, islands: { leafCount } };
  overLeaves(flood, 'countLabelWords', leaves, 1);
  using labels = gpu.zeroed((await sumByLeaf(gpu, firstLabelWord, leafCount)) * 4);
  overLeaves(flood, 'floodLeaves', { ...leaves, labels }, LEAF_STEPS);
  const pieces = await sumByLeaf(gpu, firstPiece, leafCount);

  using parents = gpu.allocate(pieces * 4);
  using sizes = gpu.zeroed(pieces * 4);
  const resources = { ...leaves, labels, parents, sizes, params: { enough, seed: seed ?? ZERO } };
  overLeaves(join, 'makeRoots', resources, 16);
  overLeaves(join, 'joinLeaves', resources, 32, LATER_NEIGHBOURS);
  overLeaves(join, 'pointAtRoots', resources, LEAF_STEPS);
  if (seed) gpu.run(join, 'markSeedIsland', 1, resources);
  else overLeaves(join, 'measureIslands', resources, LEAF_STEPS);
  return await filterTopology(gpu, source, { shader: keep, resources, steps: 16 }, options);
}

/** Removes the connected sets of fewer than `minVoxels` voxels. */
export async function removeIslands(
  gpu: Gpu,
  grid: Grid,
  options: { readonly minVoxels: number } & Connectivity,
): Promise<Grid> {
  const { minVoxels: enough } = options;
  if (!Number.isInteger(enough) || enough < 0 || enough > MAX_ISLAND) {
    throw new InputError(
      `The least size of an island must be a whole number from 0 to ${formatCount(MAX_ISLAND)}, not ${enough}.`,
    );
  }
  // Whatever touches a tile is large enough if a tile alone is.
  const tiles = enough <= 8 ** 3 ? openingTileRims(0, 1) : expandingTiles;
  return subset(gpu, grid, (source) => keepIslands(gpu, source, { enough }, options), tiles, options);
}

/** The voxels connected to this one: none if it is inactive. */
export async function componentAt(
  gpu: Gpu,
  topology: Topology,
  seed: Vec3,
  options: Connectivity = {},
): Promise<Topology> {
  if (!intersectionOfBoxes(topology.bounds, { min: seed, max: seed })) return Topology.empty(gpu);
  return keepIslands(gpu, topology, { seed }, options);
}
