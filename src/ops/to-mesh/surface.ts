import count, { ROUGH_UNIT } from '../../../shaders/ops/to-mesh/count.wgsl';
import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Gpu } from '../../gpu/gpu';
import { exclusiveScan } from '../../gpu/scan';
import { NO_COLOR } from '../../model/channel';
import type { Affine } from '../../model/placement';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';
import { BLOCK_BYTES, blocksOf } from './blocks';
import { CASES } from './cases';
import { frameOf } from './frame';
import { levelsOf, PRESENCE, type SurfaceOptions } from './levels';

const EDGES_BYTES = 24;
const MAX_TRIANGLES = 2 ** 31;

export interface ViewOptions extends SurfaceOptions, Cancellable {
  /** From the world's coordinates to those wanted. */
  readonly view?: Affine;
}

/**
 * Finds and numbers the edges between a voxel inside and one outside. Each is a vertex of the smooth mesh, and a face
 * of the cubes.
 */
export async function findSurface(gpu: Gpu, shared: Grid, options: ViewOptions) {
  using stack = new DisposableStack();
  const grid = stack.use(shared.share());
  const levels = await levelsOf(gpu, grid, options);
  const frame = frameOf(grid, options.view);
  const blocks = stack.use(await blocksOf(gpu, grid, levels, options));
  const slabs = (8 * blocks.size) / BLOCK_BYTES;
  const resources = {
    ...grid.topology.bind('grid'),
    blocks,
    blocking: { count: slabs / 8 },
    levels,
    frame: frame.uniform,
    values: grid.own?.values ?? blocks,
    colors: grid.colors?.values ?? blocks,
    cases: stack.use(gpu.holding(CASES)),
    edges: stack.use(gpu.allocate(Math.max(slabs, 1) * EDGES_BYTES)),
    firstVertices: stack.use(gpu.allocate(slabs * 4)),
    firstTriangles: stack.use(gpu.allocate(slabs * 4)),
  };
  using roughCount = gpu.zeroed(4);
  gpu.forEach(count, 'countSlabs', { count: slabs, steps: 16 }, { ...resources, roughCount });
  using vertices = exclusiveScan(gpu, resources.firstVertices, slabs);
  using triangles = exclusiveScan(gpu, resources.firstTriangles, slabs);
  const [vertexCount, triangleCount, rough] = new Uint32Array(await gpu.read(vertices, triangles, roughCount));
  options.signal?.throwIfAborted();
  checkCount(Math.max(triangleCount, rough * ROUGH_UNIT), MAX_TRIANGLES, 'triangles');

  const hasColors = grid.colors !== undefined;
  const owned = stack.move();
  return {
    frame,
    vertexCount,
    triangleCount,
    hasColors,
    isOccupancy: levels === PRESENCE,
    /** For a kernel with a thread for each slab. */
    slabs: { count: slabs, steps: 256, total: slabs + 4 * triangleCount },
    /** For one of shaders/ops/to-mesh/vertices.wgsl. */
    vertices: {
      work: { count: vertexCount, steps: 16 },
      resources: { ...resources, params: { count: vertexCount, hasColors, noColor: NO_COLOR } },
    },
    resources,
    [Symbol.dispose]: () => owned.dispose(),
  };
}

export type Surface = Awaited<ReturnType<typeof findSurface>>;

export function checkCount(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  const message = `The surface has ${formatCount(count)} ${what}, and the limit is ${formatCount(limit)}.`;
  throw new CapacityError(`${message} Use larger voxels.`, (count / limit) ** 1.5);
}
