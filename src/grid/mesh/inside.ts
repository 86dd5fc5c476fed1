import countCrossings from '../../../shaders/mesh/count-crossings.wgsl';
import solid from '../../../shaders/mesh/solid.wgsl';
import winding from '../../../shaders/mesh/winding.wgsl';
import { dispose } from '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { VoxelSource } from '../tree/source';
import type { Topology } from '../tree/topology';
import type { Tiling } from './tiling';

/** Which voxels of a tree's leaves, active or not, have their centres inside a closed mesh. */
export class Inside implements Disposable {
  /** 512 for each leaf. */
  readonly bits: OwnedBuffer;
  private readonly above: OwnedBuffer;

  /**
   * @param lines The mesh, tiled along z.
   * @param topology Has a leaf wherever a line along z crosses the mesh. It must outlive this.
   */
  constructor(
    private readonly gpu: Gpu,
    lines: Tiling,
    private readonly topology: Topology,
  ) {
    const { leafCount, bounds } = topology;
    using changes = gpu.zeroed(leafCount * 512);
    using inside = gpu.zeroed(leafCount * 64);
    using above = gpu.allocate(leafCount * 4);
    using hasBelow = gpu.zeroed(leafCount * 4);
    const params = { leafCount, top: Math.floor((bounds?.max[2] ?? 0) / 8) };
    const resources = { ...topology.bind('grid'), params, changes, inside, above, hasBelow };
    lines.run(countCrossings, 'findCrossings', resources);
    gpu.forEach(winding, 'linkColumns', leafCount, resources);
    gpu.forEach(winding, 'sweepColumns', leafCount * 64, resources);
    this.bits = inside.share();
    this.above = above.share();
  }

  /** Every voxel inside the mesh, also those between the leaves. */
  get source(): VoxelSource {
    const { leafCount, leaves: crossed, bounds } = this.topology;
    const own = { params: { leafCount }, crossed, above: this.above, inside: this.bits };
    return {
      bounds,
      items: leafCount * 64,
      mark: ({ resources, constants }) => {
        this.gpu.forEach(solid, 'markSolid', leafCount * 8, { ...resources, ...own }, constants);
      },
    };
  }

  [Symbol.dispose](): void {
    [this.bits, this.above].forEach(dispose);
  }
}
