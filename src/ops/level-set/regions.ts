import below from '../../../shaders/ops/level-set/below.wgsl';
import { FAR } from '../../../shaders/ops/level-set/distance.wgsl';
import enclosed from '../../../shaders/ops/level-set/enclosed.wgsl';
import shader from '../../../shaders/ops/level-set/layer.wgsl';
import type { OwnedBuffer } from '../../gpu/buffer';
import { buildTopology } from '../../tree/build';
import { bindBand } from '../../tree/closed-band';
import type { Grid } from '../../tree/grid';
import { bare, type Layer } from '../../tree/layer';
import { leafListSource } from '../../tree/leaf-list';
import { inNodes } from '../../tree/root-entries';
import { filterTopology } from '../../tree/sets/filter';
import { dilateTopology, erodeTopology, type Neighbours, neighbourStencils } from '../../tree/sets/morphology';
import type { MarkPass } from '../../tree/source';
import { cellsOf, subtractLayers } from '../../tree/tiles/layers';
import { atSpan, kept, type LayerWork, together, without } from '../../tree/tiles/work';
import { LEAF_BYTES, type Topology } from '../../tree/topology';
import { distancesOf, fixed } from './band';
import type { Bricks } from './bricks';

export const ownValuesOf = ({ channels }: Layer) => channels.find(({ isOwn }) => isOwn)?.values;

/** The entries whose own value is below a level, or with a `sign` of -1, above it. */
export async function entriesBelow(
  work: LayerWork,
  layers: readonly Layer[],
  level: number,
  sign = 1,
): Promise<Layer[]> {
  const region: Layer[] = [];
  for (const layer of layers) {
    const values = ownValuesOf(layer);
    if (!values) continue;
    const filter = { shader: below, resources: { values, params: { sign, level: sign * level } } };
    region.push(bare(layer.span, await kept(work, filterTopology(work.gpu, layer.topology, filter, work))));
  }
  return region;
}

/** What a closed band encloses, with its own voxels whose values are below `level`. The voxels come first. */
export async function solidOf(work: LayerWork, grid: Grid, level = 0): Promise<Layer[]> {
  const { gpu } = work;
  const { leafCount, lowerCount, upperCount, bounds } = grid.topology;
  const source = bindBand('source', grid.topology, distancesOf(grid));
  const bound = (nodeCount: number) => ({ ...source, params: { nodeCount, level } });
  using listed = gpu.allocate(leafCount * LEAF_BYTES);
  gpu.forEach(enclosed, 'listVoxels', { count: leafCount * 8, steps: 32 }, { ...bound(leafCount), listed });
  const list = { leaves: listed, leafCount, bounds };
  const region = [bare(1, await kept(work, buildTopology(gpu, leafListSource(gpu, [list]), work)))];
  const levels = [
    [8, 'markLowerTiles', lowerCount, 16 ** 3],
    [128, 'markUpperTiles', upperCount, 32 ** 3],
    [4096, 'markRootTiles', upperCount, 1],
  ] as const;
  for (const [span, entry, nodeCount, slots] of levels) {
    const tiles = bounds && inNodes(bounds, Math.log2(span));
    // A tile inside has the band on both sides of it.
    if (!tiles || tiles.max.some((last, axis) => last - tiles.min[axis] < 2)) break;
    const items = nodeCount * slots;
    const mark = ({ resources, constants }: MarkPass) =>
      gpu.forEach(enclosed, entry, { count: items, steps: 2 }, { ...resources, ...bound(nodeCount) }, constants);
    region.push(bare(span, await kept(work, buildTopology(gpu, { bounds: tiles, items, mark }, work))));
  }
  return region;
}

export function voxelsIn(work: LayerWork, region: readonly Layer[]): Promise<Topology> {
  return together(
    work,
    region.flatMap(({ span, topology }) => (span === 1 ? [topology] : [])),
  );
}

/** All of a region as voxels in leaves. */
export async function expanded(work: LayerWork, region: readonly Layer[]): Promise<Topology> {
  return together(work, [await voxelsIn(work, region), await atSpan(work, await cellsOf(work, region), 8, 1)]);
}

/** The voxels of a region, or next to it, that none of `others` has. None lies deep in its tiles. */
export async function besideRegion(
  work: LayerWork,
  region: readonly Layer[],
  others = region,
  neighbours: Neighbours = 6,
): Promise<Topology> {
  const { gpu } = work;
  const stencils = neighbourStencils(neighbours);
  const cells = await cellsOf(work, region);
  const rim = await without(work, cells, await kept(work, erodeTopology(gpu, cells, stencils, work)));
  const outermost = await expanded(work, [bare(1, await voxelsIn(work, region)), bare(8, rim)]);
  const grown = await kept(work, dilateTopology(gpu, outermost, stencils, work));
  return voxelsIn(work, await subtractLayers(work, [bare(1, grown)], others));
}

const PLAIN = { shift: 0, hasValues: false, level: 0, scale: 0, trusted: 0 };

/** Gives every voxel this distance, in fixed point, as one that is not known. */
export function clear(bricks: Bricks, distance = FAR): void {
  bricks.run(shader, 'clear', { params: { ...PLAIN, word: 2 * distance } });
}

/** How values become distances: `(value - level) * scale` voxels, which are true up to `trusted`. */
export interface Reading {
  readonly values: OwnedBuffer;
  readonly level: number;
  readonly scale: number;
  readonly trusted: number;
}

/** Puts the voxels that a layer covers far inside, or where their values say. */
export function fill(bricks: Bricks, { span, topology }: Layer, reading?: Reading): void {
  const { values = topology.leaves, level = 0, scale = 0, trusted = 0 } = reading ?? {};
  const read = { hasValues: reading !== undefined, level, scale: scale * fixed(1), trusted: fixed(trusted) };
  const params = { ...read, shift: Math.log2(span), word: 2 * ~FAR };
  bricks.run(shader, 'fillLayer', { ...topology.bind('layer'), values, params });
}
