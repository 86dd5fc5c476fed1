import '../../base/disposable';
import { vec3, type Vec3 } from '../../base/vec3';
import { localOrigin } from '../../formats/volume/local-origin';
import type { Gpu } from '../../gpu/gpu';
import { scaled } from '../../model/placement';
import type { SurfaceMesh } from '../../ops/to-mesh/arrays';
import type { SurfaceOptions } from '../../ops/to-mesh/levels';
import type { Measures } from '../../ops/to-mesh/measure';
import type { MeshingOptions } from '../../ops/to-mesh/plan';
import type { Grid } from '../../tree/grid';
import type { Cancellable } from '../../tree/source';

export interface GridMesh extends SurfaceMesh {
  /** What to add to the positions to get the world's. It is zero unless float32 would be too coarse for those. */
  readonly originShift: Vec3;
}

/** The grid's surface as arrays, as the mesh formats would hold it. */
async function readMesh(gpu: Gpu, shared: Grid, options: MeshingOptions & Cancellable = {}): Promise<GridMesh> {
  using owned = new DisposableStack();
  const grid = owned.use(shared.share());
  const originShift = localOrigin([grid]);
  const view = scaled(
    [1, 1, 1],
    vec3((axis) => -originShift[axis]),
  );
  const { planMeshes } = await import('../../ops/to-mesh/plan');
  const [plan] = await planMeshes(gpu, [grid], { ...options, view }, owned);
  return { ...(await plan.build()), originShift };
}

async function measure(gpu: Gpu, shared: Grid, options?: SurfaceOptions & Cancellable): Promise<Measures> {
  // The caller may dispose the grid while the code is loading.
  using grid = shared.share();
  return await (await import('../../ops/to-mesh/measure')).measureSurface(gpu, grid, options);
}

export const MESHING = { readMesh, measure };
