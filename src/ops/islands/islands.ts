import { GROUP } from '../../../shaders/gpu/dispatch.wgsl';
import flood from '../../../shaders/ops/islands/flood.wgsl';
import join from '../../../shaders/ops/islands/join.wgsl';
import keep from '../../../shaders/ops/islands/keep.wgsl';
import { alignUp } from '../../base/bytes';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Vec3, ZERO } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { exclusiveScan } from '../../gpu/scan';
import type { Resources, Shader } from '../../gpu/shader';
import type { Grid } from '../../tree/grid';
import { bare, type Layer } from '../../tree/layer';
import { filterTopology } from '../../tree/sets/filter';
import { axesApart, type Neighbours } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { partOf } from '../../tree/tiles/layers';
import { withLayers } from '../../tree/tiles/whole';
import { kept, type LayerWork } from '../../tree/tiles/work';
import type { Topology } from '../../tree/topology';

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

/** Of each layer, what belongs to islands of `enough` voxels, or to the one that holds `seed`. */
async function keepIslands(
  work: LayerWork,
  layers: readonly Layer[],
  { enough = 1, seed }: { readonly enough?: number; readonly seed?: Vec3 },
  neighbours: Neighbours = 26,
): Promise<Topology[]> {
  const { gpu, signal } = work;
  const constants = { AXES: axesApart(neighbours) };
  let leafCount = 0;
  const parts = layers.map(({ span, topology }) => {
    const islands = { leafCount: topology.leafCount, firstLeaf: leafCount, spanBits: Math.log2(span) };
    leafCount += topology.leafCount;
    return { topology, islands, bound: { ...topology.bind('source'), islands } };
  });
  const overLeaves = (shader: Shader, entry: string, resources: Resources, steps: number, threadsPerLeaf = 1) => {
    signal?.throwIfAborted();
    for (const { islands, bound } of parts) {
      const count = alignUp(islands.leafCount, GROUP) * threadsPerLeaf;
      gpu.forEach(shader, entry, { count, steps }, { ...resources, ...bound }, constants);
    }
  };

  using firstPiece = gpu.zeroed((leafCount + 1) * 4);
  using firstLabelWord = gpu.zeroed((leafCount + 1) * 4);
  overLeaves(flood, 'countLabelWords', { firstLabelWord }, 1);
  using labels = gpu.zeroed((await sumByLeaf(gpu, firstLabelWord, leafCount)) * 4);
  overLeaves(flood, 'floodLeaves', { firstPiece, firstLabelWord, labels }, LEAF_STEPS);
  const pieces = await sumByLeaf(gpu, firstPiece, leafCount);

  using parents = gpu.allocate(pieces * 4);
  using sizes = gpu.zeroed(pieces * 4);
  const resources = { firstPiece, firstLabelWord, labels, parents, sizes, params: { enough, seed: seed ?? ZERO } };
  overLeaves(join, 'makeRoots', resources, 16);
  overLeaves(join, 'joinLeaves', resources, 32, LATER_NEIGHBOURS);
  for (const { islands, bound } of parts) {
    for (const { topology, islands: tiles } of parts.filter((other) => other.islands.spanBits > islands.spanBits)) {
      const both = { ...resources, ...bound, ...topology.bind('larger'), tiles };
      gpu.forEach(join, 'joinTiles', { count: islands.leafCount * 27, steps: 8 }, both, constants);
    }
  }
  overLeaves(join, 'pointAtRoots', resources, LEAF_STEPS);
  if (seed) for (const { bound } of parts) gpu.run(join, 'markSeedIsland', 1, { ...resources, ...bound });
  else overLeaves(join, 'measureIslands', resources, LEAF_STEPS);
  const found: Topology[] = [];
  for (const { topology, islands } of parts) {
    const filter = { shader: keep, resources: { ...resources, islands }, steps: 16 };
    found.push(await kept(work, filterTopology(gpu, topology, filter, work)));
  }
  return found;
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
  using owned = new DisposableStack();
  const work = { gpu, owned, signal: options.signal };
  const source = owned.use(grid.share());
  const { layers } = source;
  const large = await keepIslands(work, layers, { enough }, options.neighbours);
  return await withLayers(
    work,
    source,
    layers.map((layer, at) => partOf(work, layer, large[at])),
  );
}

/** The voxels and tiles that are connected to this voxel, without channels: none if it is inactive. */
export async function componentAt(
  work: LayerWork,
  layers: readonly Layer[],
  seed: Vec3,
  neighbours?: Neighbours,
): Promise<Layer[]> {
  const found = await keepIslands(work, layers, { seed }, neighbours);
  return layers.map(({ span }, at) => bare(span, found[at]));
}
