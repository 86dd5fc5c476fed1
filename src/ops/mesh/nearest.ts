import { GROUP } from '../../../shaders/gpu/dispatch.wgsl';
import colorShader from '../../../shaders/ops/mesh/color.wgsl';
import nearest from '../../../shaders/ops/mesh/nearest.wgsl';
import valueShader from '../../../shaders/ops/mesh/values.wgsl';
import { dispose } from '../../base/disposable';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import type { NarrowBand } from '../../model/band';
import { zeroedByRank } from '../../tree/channels/channel';
import type { Topology } from '../../tree/topology';
import type { Closure } from './closure/close';
import type { GpuMesh } from './load';
import type { Tiling } from './tiling';

/** The uniform of shaders/ops/mesh/band.wgsl, for a width in voxels. */
export function fixedBand(voxels: number) {
  const bits = Math.floor(Math.log2(65535 / voxels));
  return { width: Math.floor(voxels * 2 ** bits), bits };
}

/** How near each voxel of a topology is to a mesh, within the reach of a tiling. Both must outlive this. */
export class Nearest implements Disposable {
  private readonly nearnesses: OwnedBuffer;
  private readonly band;

  private constructor(
    private readonly gpu: Gpu,
    private readonly tiling: Tiling,
    private readonly topology: Topology,
  ) {
    this.band = fixedBand(tiling.reach);
    this.nearnesses = zeroedByRank(gpu, topology.voxelCount);
  }

  static async find(gpu: Gpu, tiling: Tiling, topology: Topology): Promise<Nearest> {
    using stack = new DisposableStack();
    using unused = gpu.allocate(4);
    const found = stack.use(new Nearest(gpu, tiling, topology));
    await found.search(unused, false);
    stack.move();
    return found;
  }

  /** The colour at the nearest point of the mesh, or its mean where none is within reach. */
  async colors({ places, texels, facts }: GpuMesh, colors: OwnedBuffer, closure?: Closure): Promise<OwnedBuffer> {
    const { gpu, topology } = this;
    const { leafCount, voxelCount } = topology;
    using owners = zeroedByRank(gpu, voxelCount);
    await this.search(owners, true);
    const resources = {
      ...this.tiling.mesh.resources,
      ...topology.bind('grid'),
      colors,
      owners,
      places: places ?? colors,
      texels: texels ?? colors,
    };
    const work = { count: leafCount * 2, steps: (places ? 16 : 4) * GROUP };
    const added = [closure?.firstAdded ?? 0, closure?.closedCount ?? 0];
    const params = { leafCount, fallback: facts.meanColor, added };
    gpu.run(colorShader, 'writeColors', work, { ...resources, params }, { HAS_TEXTURES: Number(places !== undefined) });
    return owners.share();
  }

  /** Distances in world units, negative where a voxel's bit of `inside` is set. Nothing can be asked after this. */
  intoDistances({ voxelSize, background }: NarrowBand, inside?: OwnedBuffer): OwnedBuffer {
    const { gpu, topology, band, nearnesses: values } = this;
    const count = inside ? topology.leafCount : topology.voxelCount;
    const resources = { band, values, params: { count, unit: voxelSize / 2 ** band.bits, background } };
    if (inside) gpu.run(valueShader, 'writeSigned', count * 2, { ...resources, ...topology.bind('grid'), inside });
    else gpu.forEach(valueShader, 'writeUnsigned', count, resources);
    return values.share();
  }

  [Symbol.dispose](): void {
    dispose(this.nearnesses);
  }

  private search(owners: OwnedBuffer, namesTriangle: boolean): Promise<void> {
    const resources = { ...this.topology.bind('grid'), band: this.band, nearnesses: this.nearnesses, owners };
    return this.tiling.run(nearest, 'visitRows', resources, { NAMES_TRIANGLE: Number(namesTriangle) });
  }
}
