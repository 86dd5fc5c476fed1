import countCrossings from '../../../shaders/ops/mesh/count-crossings.wgsl';
import solid from '../../../shaders/ops/mesh/solid.wgsl';
import winding from '../../../shaders/ops/mesh/winding.wgsl';
import { dispose } from '../../base/disposable';
import { type Box, mapBox } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { VoxelSource } from '../../tree/source';
import type { Topology } from '../../tree/topology';
import type { Tiling } from './tiling';

/** Which voxels of a tree's leaves, active or not, have their centres inside a closed mesh. */
export class Inside implements Disposable {
  private constructor(
    private readonly gpu: Gpu,
    private readonly topology: Topology,
    /** 512 for each leaf. */
    readonly bits: OwnedBuffer,
    private readonly above: OwnedBuffer,
    private readonly overlap: OwnedBuffer,
    /** Of a thread that crosses the gap to the next leaf up, which may be the whole height. */
    private readonly columnSteps: number,
  ) {}

  /**
   * @param lines The mesh, tiled along z.
   * @param topology Has a leaf wherever a line along z crosses the mesh. It must outlive the result.
   */
  static async find(gpu: Gpu, lines: Tiling, topology: Topology): Promise<Inside> {
    const { leafCount, bounds } = topology;
    const columnSteps = 1 + (bounds ? bounds.max[2] - bounds.min[2] : 0) / 16;
    using changes = gpu.zeroed(leafCount * 512);
    using inside = gpu.zeroed(leafCount * 64);
    using above = gpu.allocate(leafCount * 4);
    using hasBelow = gpu.zeroed(leafCount * 4);
    using overlap = gpu.zeroed(4);
    const params = { leafCount, top: Math.floor((bounds?.max[2] ?? 0) / 8) };
    const resources = { ...topology.bind('grid'), params, changes, inside, above, hasBelow, overlap };
    await lines.run(countCrossings, 'findCrossings', resources);
    gpu.forEach(winding, 'linkColumns', { count: leafCount, steps: columnSteps }, resources);
    gpu.forEach(winding, 'sweepColumns', leafCount * 64, resources);
    return new Inside(gpu, topology, inside.share(), above.share(), overlap.share(), columnSteps);
  }

  /** Whether the mesh passes through itself. */
  async hasOverlap(): Promise<boolean> {
    return new Uint32Array(await this.gpu.read(this.overlap))[0] !== 0;
  }

  /**
   * Every voxel inside the mesh, also those between the leaves.
   * @param near If given, the cells that are wholly inside and hold none of its voxels are not among `voxels`, but
   * are the voxels of `cells`.
   */
  sources(near?: Topology): { voxels: VoxelSource; cells: VoxelSource } {
    const { gpu, topology, above, bits: inside, columnSteps: steps } = this;
    const { leafCount, leaves: crossed, bounds } = topology;
    const params = { leafCount, makesTiles: near !== undefined };
    const own = { ...(near ?? topology).bind('near'), params, crossed, above, inside };
    const source = (entry: 'markSolid' | 'markTiles', count: number, box: Box | null): VoxelSource => ({
      bounds: box,
      items: leafCount * 64,
      mark: ({ resources, constants }) =>
        gpu.forEach(solid, entry, { count, steps }, { ...resources, ...own }, constants),
    });
    const cells = near && bounds ? mapBox(bounds, (index) => Math.floor(index / 8)) : null;
    return { voxels: source('markSolid', leafCount * 8, bounds), cells: source('markTiles', leafCount, cells) };
  }

  [Symbol.dispose](): void {
    [this.bits, this.above, this.overlap].forEach(dispose);
  }
}
