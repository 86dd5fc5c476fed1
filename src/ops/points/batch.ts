import shader, { GROUP_POINTS } from '../../../shaders/ops/points/voxelize-batch.wgsl';
import { alignUp } from '../../base/bytes';
import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { runsWithin } from '../../base/runs';
import { type Box, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { KernelName } from '../../gpu/kernel';
import { packedStructs } from '../../gpu/shader';
import { changedLattice, type Lattice } from '../../model/lattice';
import { batchTiles, buildTopologies, MAX_BATCH_TILES, offsetsInRow, SPLIT_KERNELS } from '../../tree/batch';
import { Grid } from '../../tree/grid';
import { type Cancellable, type MarkPass, PASSES } from '../../tree/source';
import type { PointCloud } from './cloud';
import { eachChunk } from './each-chunk';
import { type BoundPoints, FORMATS } from './quantiser';
import { indexBounds, latticeAround, voxelize } from './voxelize';

/** A larger cloud keeps the GPU busy by itself. */
const MAX_RECORDS = 2 ** 20;
/** Fewer clouds are built sooner one by one. */
const MIN_BATCH = 8;
const MAX_BATCH_BYTES = 2 ** 29;

export interface CloudOnLattice {
  readonly cloud: PointCloud;
  readonly lattice: Lattice;
}

export type GridList = readonly Grid[] & Disposable;

interface Member extends CloudOnLattice {
  readonly index: number;
  readonly bounds: Box;
}

const pointBytes = (format: number) => (format === FORMATS.f64 ? 24 : 12);

/** Copies chunks of one format into one buffer. Gives the function that marks them all in one dispatch. */
function packed(gpu: Gpu, format: number, parts: readonly BoundPoints[], owned: DisposableStack) {
  const bytes = pointBytes(format);
  const room = parts.reduce((total, { chunk }) => total + alignUp(chunk.count, GROUP_POINTS), 0);
  const positions = owned.use(gpu.allocate(room * bytes));
  let end = 0;
  const structs = parts.map(({ chunk, positions: buffer }) => {
    const start = alignUp(end, GROUP_POINTS);
    gpu.copy({ buffer, size: chunk.count * bytes }, positions, start * bytes);
    end = start + chunk.count;
    return { ...chunk, count: end };
  });
  const chunks = owned.use(gpu.holding(packedStructs(shader.structs.PointChunk, structs)));
  const params = { chunkCount: parts.length };
  return ({ resources, constants, voxels }: MarkPass) => {
    const sampling = { stride: 1, isSparse: voxels, isPrimed: false };
    const bound = { ...resources, params, sampling, chunks, positions, earlier: positions };
    gpu.forEach(shader, 'markChunks', { count: room / 4, steps: 4 }, bound, { ...constants, FORMAT: format });
  };
}

async function buildTogether(gpu: Gpu, members: readonly Member[], options: Cancellable): Promise<Grid[]> {
  using scratch = new DisposableStack();
  const boxes = members.map(({ bounds }) => bounds);
  const byFormat = new Map<number, BoundPoints[]>();
  offsetsInRow(boxes).forEach((offset, index) => {
    const { cloud, lattice } = members[index];
    const moved = changedLattice(lattice, { shift: vec3((axis) => lattice.shift[axis] - offset[axis]) });
    eachChunk(cloud, moved, (_, points, { FORMAT }) => {
      const parts = byFormat.get(FORMAT) ?? [];
      byFormat.set(FORMAT, parts);
      parts.push(points);
    });
  });
  const kernels = [...byFormat.keys()].flatMap((FORMAT) =>
    Object.values(PASSES).map((PASS): KernelName => [shader, 'markChunks', { PASS, FORMAT }]),
  );
  // Side by side. At their first use they would compile one after another.
  await gpu.compileAhead([...kernels, ...SPLIT_KERNELS]);
  const markers = [...byFormat].map(([format, parts]) => packed(gpu, format, parts, scratch));
  const items = members.reduce((total, { cloud }) => total + cloud.records / 4, 0);
  const mark = (pass: MarkPass) => markers.forEach((marker) => marker(pass));
  const topologies = await buildTopologies(gpu, boxes, { items, mark }, scratch, options);
  return topologies.map((topology, index) => new Grid({ topology, lattice: members[index].lattice }));
}

function batchesOf(gpu: Gpu, clouds: readonly CloudOnLattice[]): Member[][] {
  const members = clouds.flatMap(({ cloud, lattice: wanted }, index) => {
    const lattice = latticeAround(wanted, cloud.bounds);
    const bounds = cloud.records <= MAX_RECORDS && indexBounds(lattice, cloud.bounds);
    return bounds && batchTiles(bounds) < Infinity ? { index, cloud, lattice, bounds } : [];
  });
  const room = Math.min(MAX_BATCH_BYTES, gpu.maxBufferBytes);
  const bytesOf = ({ chunks }: PointCloud) =>
    chunks.reduce((sum, { records, format }) => sum + alignUp(records, GROUP_POINTS) * pointBytes(FORMATS[format]), 0);
  return runsWithin(members, ({ cloud, bounds }) => [
    bytesOf(cloud) / room,
    batchTiles(bounds) / MAX_BATCH_TILES,
  ]).filter(({ length }) => length >= MIN_BATCH);
}

/**
 * The grids of those clouds that gain from being built in one pass, by their indices. Each is what `voxelize` gives.
 * @param owned Takes the grids.
 */
export async function voxelizeTogether(
  gpu: Gpu,
  clouds: readonly CloudOnLattice[],
  owned: DisposableStack,
  options: Cancellable,
): Promise<Map<number, Grid>> {
  const grids = new Map<number, Grid>();
  for (const members of batchesOf(gpu, clouds)) {
    const built = await buildTogether(gpu, members, options).catch((error: unknown) => {
      // Each may still fit by itself.
      if (error instanceof CapacityError) return [];
      throw error;
    });
    built.forEach((grid, at) => grids.set(members[at].index, owned.use(grid)));
  }
  return grids;
}

/** A grid for each cloud, as `voxelize` gives it. */
export async function voxelizeBatch(
  gpu: Gpu,
  clouds: readonly CloudOnLattice[],
  options: Cancellable = {},
): Promise<GridList> {
  using owned = new DisposableStack();
  const together = await voxelizeTogether(gpu, clouds, owned, options);
  const grids = [];
  for (const [index, { cloud, lattice }] of clouds.entries())
    grids.push(together.get(index) ?? owned.use(await voxelize(gpu, cloud, lattice, options)));
  const kept = owned.move();
  return Object.assign(grids, { [Symbol.dispose]: () => kept.dispose() });
}
