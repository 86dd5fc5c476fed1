import countTiles from '../../../shaders/ops/mesh/count-tiles.wgsl';
import { TILE } from '../../../shaders/ops/mesh/footprint.wgsl';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import { Pace } from '../../gpu/pace';
import { exclusiveScan } from '../../gpu/scan';
import type { Resources, Shader } from '../../gpu/shader';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { grownBox, POSITION_UNITS } from './fixed-point';
import type { PlacedMesh } from './placed';

export { TILE };
const VOXELS_PER_STEP = 8;

export interface Cover {
  /** How far around each triangle to look, in voxels. */
  readonly reach: number;
  /** Tiles are rectangles of lines along z, instead of boxes around the triangle. */
  readonly alongZ?: boolean;
  readonly firstTriangle?: number;
  readonly triangleCount?: number;
}

/** The surroundings of triangles, cut into boxes of about equal work for kernels that include shaders/ops/mesh/tile.wgsl. */
export class Tiling {
  private constructor(
    private readonly pace: Pace,
    readonly mesh: PlacedMesh,
    readonly reach: number,
    private readonly resources: Resources,
    private readonly count: number,
  ) {}

  /** One for each cover that is given, with one wait for all. They last as long as `owned`, which the mesh must outlive. */
  static async of<const Covers extends readonly (Cover | undefined)[]>(
    { gpu, placed: mesh, signal }: { readonly gpu: Gpu; readonly placed: PlacedMesh } & Cancellable,
    owned: DisposableStack,
    covers: Covers,
  ): Promise<{ -readonly [At in keyof Covers]: Tiling | Extract<Covers[At], undefined> }> {
    const counted = covers.map((wanted) => {
      if (!wanted) return undefined;
      const { reach, alongZ = false, firstTriangle = 0, triangleCount = mesh.triangleCount - firstTriangle } = wanted;
      const cover = { reach: Math.ceil(reach * POSITION_UNITS), alongZ, firstTriangle, triangleCount };
      const firstTiles = owned.use(gpu.allocate((triangleCount + 1) * 4));
      const resources = { ...mesh.resources, cover, firstTiles };
      gpu.forEach(countTiles, 'countTiles', triangleCount, resources);
      const total = owned.use(exclusiveScan(gpu, firstTiles, triangleCount));
      gpu.copy({ buffer: total }, firstTiles, triangleCount * 4);
      return { reach, resources, total };
    });
    const counts = [...new Uint32Array(await gpu.read(...counted.flatMap((each) => each?.total ?? [])))];
    const pace = new Pace(gpu, signal);
    return counted.map(
      (each) => each && new Tiling(pace, mesh, each.reach, each.resources, counts.shift() ?? 0),
    ) as never;
  }

  /** Runs a thread for each tile. */
  run(shader: Shader, entry: string, resources: Resources, constants?: Constants): Promise<void> {
    const { pace, count } = this;
    // With no reach, a tile is a rectangle of lines, and each searches for its crossing and records it.
    const steps = TILE * TILE * (this.reach === 0 ? 1 : (2 * this.reach + 1) / VOXELS_PER_STEP);
    const bound = { ...this.resources, ...resources, tiling: { count } };
    return pace.forEach(shader, entry, { count, steps }, bound, constants);
  }

  /** Feeds the builder from a shader with one entry point, or with those of shaders/ops/mesh/mark-tile.wgsl. */
  source(shader: Shader, resources: Resources = {}, entry?: string): VoxelSource {
    return {
      bounds: this.count > 0 ? grownBox(this.mesh.bounds, Math.ceil(this.reach)) : null,
      items: this.count,
      // A tile's triangle crosses a few leaves, and its band as many more for each leaf of thickness.
      expectedLeaves: this.count * (4 + this.reach),
      mark: (pass) => {
        const marker = entry ?? (pass.voxels ? 'visitRows' : 'markLeaves');
        return this.run(shader, marker, { ...pass.resources, ...resources }, pass.constants);
      },
    };
  }
}
