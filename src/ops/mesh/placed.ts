import shader from '../../../shaders/ops/mesh/place.wgsl';
import { dispose } from '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { type Box, extentOf, mapBox } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { indexOf, type Lattice } from '../../model/lattice';
import { eachChunk } from '../points/each-chunk';
import { checkFixedPointRange, grownBox } from './fixed-point';
import type { GpuMesh } from './load';

/** Positions and the widest band around them fit 31 bits. */
const MAX_VOXELS_ACROSS = 500_000;
/** Room for vertices that round into the next voxel. */
const MARGIN = 1;

/** A mesh's vertices in fixed point on a lattice, and some triangles between them. */
export class PlacedMesh implements Disposable {
  /** Holds the voxels of all vertices. */
  readonly bounds: Box;
  readonly triangleCount: number;
  private readonly vertices: OwnedBuffer;
  private readonly triangles: OwnedBuffer;

  constructor(gpu: Gpu, mesh: GpuMesh, triangles: OwnedBuffer, lattice: Lattice) {
    const world = mesh.bounds ?? { min: lattice.origin, max: lattice.origin };
    checkFixedPointRange(lattice, world);
    const bounds = grownBox(
      mapBox(world, (position, axis) => indexOf(lattice, position, axis)),
      MARGIN,
    );
    const across = extentOf(bounds);
    if (across > MAX_VOXELS_ACROSS) {
      const limit = `a mesh may be ${formatCount(MAX_VOXELS_ACROSS)}`;
      const message = `${mesh.name}: would be ${formatCount(across)} voxels across, and ${limit}. Use larger voxels.`;
      throw new CapacityError(message, across / MAX_VOXELS_ACROSS);
    }
    using vertices = gpu.allocate(mesh.vertices.records * 12);
    eachChunk(mesh.vertices, lattice, ({ records }, resources, constants) => {
      gpu.forEach(
        shader,
        'placeVertices',
        records,
        { ...resources, vertices, params: { base: bounds.min } },
        constants,
      );
    });
    this.bounds = bounds;
    this.triangleCount = triangles.size / 12;
    this.vertices = vertices.share();
    this.triangles = triangles.share();
  }

  /** Those of shaders/ops/mesh/triangle.wgsl. */
  get resources() {
    return { placed: { base: this.bounds.min }, vertices: this.vertices, triangles: this.triangles };
  }

  [Symbol.dispose](): void {
    [this.vertices, this.triangles].forEach(dispose);
  }
}
