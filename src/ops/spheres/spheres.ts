import deepest from '../../../shaders/ops/spheres/deepest.wgsl';
import keepBand from '../../../shaders/ops/spheres/keep-band.wgsl';
import markShells from '../../../shaders/ops/spheres/mark-shells.wgsl';
import valueShader from '../../../shaders/ops/spheres/values.wgsl';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { Gpu } from '../../gpu/gpu';
import type { Constants } from '../../gpu/kernel';
import type { Resources, Shader } from '../../gpu/shader';
import { type BandOptions, narrowBand } from '../../model/band';
import { ownSchema } from '../../model/channel';
import type { Lattice } from '../../model/lattice';
import { zeroedByRank, allocateByRank } from '../../tree/channels/channel';
import { buildTopology } from '../../tree/build';
import { Grid } from '../../tree/grid';
import { filterTopology } from '../../tree/sets/filter';
import type { Cancellable, VoxelSource } from '../../tree/source';
import { checkFixedPointRange, grownBox, POSITION_UNITS } from '../mesh/fixed-point';
import type { PointCloud } from '../points/cloud';
import { scaledSize, VoxelSizeError } from '../points/fitting-size';
import { bindPoints } from '../points/quantiser';
import { indexBounds, latticeAround } from '../points/voxelize';

export interface SphereOptions extends BandOptions, Cancellable {
  /** In world units. */
  readonly radius: number;
}

/** Each point visits the box of voxels around its sphere. These bound the visits of a thread and of all. */
const VISITS_PER_THREAD = 2 ** 11;
const MAX_VISITS = 2 ** 42;
const VISITS_PER_STEP = 16;
/** Threads are numbered in 32 bits. */
const MAX_THREADS = 2 ** 31;
const MAX_RADIUS = 1000;
/** A size that is advised in place of one past those limits takes about this many. */
const MODEST_VISITS = 2 ** 31;
/** Work that has been queued cannot be cancelled, so it goes in batches, which grow until one takes this long. */
const BATCH_MILLISECONDS = 50;
const FIRST_BATCH_VISITS = 2 ** 24;

/** The square of a length in voxels, as the two words of shaders/ops/spheres/sphere.wgsl. */
function squareWords(voxels: number, extra = 0): number[] {
  const square = Math.round(voxels * POSITION_UNITS) ** 2 + extra;
  return [square % 2 ** 32, Math.floor(square / 2 ** 32)];
}

/** Runs kernels that include shaders/ops/spheres/sphere.wgsl. Lengths are in voxels. */
function sphereVisitor(
  gpu: Gpu,
  cloud: PointCloud,
  lattice: Lattice,
  radius: number,
  band: number,
  { signal }: Cancellable,
) {
  const reach = Math.ceil(radius + band + 0.5) - 1;
  const visits = (2 * reach + 1) ** 3;
  const excess = Math.max((visits * cloud.pointCount) / MAX_VISITS, (radius / MAX_RADIUS) ** 3);
  if (excess > 1) {
    const request = `A radius of ${formatCount(radius)} voxels is too large for ${formatCount(cloud.pointCount)} points`;
    // Trying sizes until one fits would end at the slowest build that is allowed.
    const modest = Math.max(Math.cbrt(MODEST_VISITS / Math.max(cloud.pointCount, 2 ** 10)) / 2 - band, 1);
    const size = scaledSize(lattice.voxelSize, Math.max(radius / modest, 2));
    throw new VoxelSizeError(`${request}. Use a smaller radius or larger voxels.`, size, { isEstimate: true });
  }
  const threadsPerPoint = Math.min(Math.ceil(visits / VISITS_PER_THREAD), (2 * reach + 1) ** 2);
  const inner = radius >= band ? squareWords(radius - band, 1) : [0, 0];
  const shape = { inner, middle: squareWords(radius), outer: squareWords(radius + band), reach, threadsPerPoint };
  const steps = visits / threadsPerPoint / VISITS_PER_STEP;
  const perDispatch = Math.floor(MAX_THREADS / threadsPerPoint);

  let batch = Math.ceil(FIRST_BATCH_VISITS / visits);
  let queued = 0;
  async function endBatch(): Promise<void> {
    const began = performance.now();
    await gpu.idle();
    signal?.throwIfAborted();
    if (performance.now() - began < BATCH_MILLISECONDS) batch *= 4;
    queued = 0;
  }

  async function visit(shader: Shader, own: Resources, ownConstants: Constants = {}): Promise<void> {
    for (const chunk of cloud.chunks) {
      const points = bindPoints(chunk, lattice);
      for (let firstPoint = 0; points && firstPoint < chunk.records;) {
        if (queued >= batch) await endBatch();
        const pointCount = Math.min(batch - queued, perDispatch, chunk.records - firstPoint);
        const bound = { ...points.resources, ...own, spheres: { ...shape, firstPoint, pointCount } };
        const work = { count: pointCount * threadsPerPoint, steps };
        gpu.forEach(shader, 'visitSpheres', work, bound, { ...points.constants, ...ownConstants });
        firstPoint += pointCount;
        queued += pointCount;
      }
    }
  }
  const bounds = indexBounds(lattice, cloud.bounds);
  const shells: VoxelSource = {
    bounds: bounds && grownBox(bounds, reach),
    items: cloud.records * threadsPerPoint * 8,
    mark: ({ resources, constants }) => visit(markShells, resources, constants),
  };
  return { visit, shells };
}

/** The narrow band of the union of equal spheres on the points. Its `value` is negative inside. */
export async function pointsToLevelSet(
  gpu: Gpu,
  points: PointCloud,
  wanted: Lattice,
  options: SphereOptions,
): Promise<Grid> {
  if (!(options.radius > 0 && options.radius < Infinity)) {
    throw new InputError(`The radius must be a positive number, not ${options.radius}.`);
  }
  using cloud = points.share();
  const lattice = latticeAround(wanted, cloud.bounds);
  const { width, voxelSize, background } = narrowBand(lattice, options);
  if (cloud.bounds) checkFixedPointRange(lattice, cloud.bounds);
  const radius = options.radius / voxelSize;
  const spheres = sphereVisitor(gpu, cloud, lattice, radius, width, options);

  using shells = await buildTopology(gpu, spheres.shells, options);
  using depths = zeroedByRank(gpu, shells.voxelCount);
  const resources = { ...shells.bind('shells'), depths };
  await spheres.visit(deepest, { ...resources, params: { radius, band: width } });
  using topology = await filterTopology(gpu, shells, { shader: keepBand, resources }, options);

  const { leafCount, voxelCount } = topology;
  using values = allocateByRank(gpu, voxelCount);
  const params = { leafCount, band: width, voxelSize, background };
  gpu.run(valueShader, 'writeValues', leafCount * 2, { ...resources, ...topology.bind('grid'), values, params });
  const channels = [{ ...ownSchema({ semantic: 'distance', background: [background] }), values }];
  return await Grid.place(gpu, { topology, lattice, channels }, options);
}
