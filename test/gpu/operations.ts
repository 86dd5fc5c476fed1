import { dispose } from '../../src/base/disposable';
import { createLattice } from '../../src/model/lattice';
import * as ops from '../../src/ops/operations';
import { pointGridImage } from '../../src/formats/nvdb/point-grid/image';
import { defaultVoxelSize } from '../../src/ops/points/default-size';
import { searchDensity } from '../../src/ops/points/density';
import { gridFromVoxels } from '../../src/ops/points/from-voxels';
import { loadPoints } from '../../src/ops/points/load';
import { nearestVoxels } from '../../src/ops/points/nearest';
import { previewCloud } from '../../src/ops/points/preview';
import { voxelizeStream } from '../../src/ops/points/stream';
import { survivingPoints } from '../../src/ops/points/surviving';
import { voxelize } from '../../src/ops/points/voxelize';
import { indexImage, maskImage } from '../../src/formats/nvdb/image/index-image';
import { constantField } from '../../src/tree/channels/field';
import { valueImage } from '../../src/formats/nvdb/image/value-image';
import { batchedSource, bytesOf, doubles, onSphere } from '../support/points';
import { seeded } from '../support/random';

const random = seeded(2);
const points = [...onSphere(random, 600, 5, [28, 20, 20]), ...Array(90).fill([28, 20, 20]), [4000, 20, 20]];
const source = batchedSource(doubles(points), 250, {
  extra: (_, count) => ({ attributes: new Uint32Array(count * 3) }),
});
const lattice = createLattice(1);
const name = 'grid';

/** What the operations start from. */
export async function createInputs(gpu) {
  const cloud = await loadPoints(gpu, source, { chunkRecords: 400 });
  const grid = await voxelize(gpu, cloud, lattice);
  const other = await gridFromVoxels(gpu, Int32Array.of(24, 19, 17, 4, 5, 6), createLattice(1, [1, 2, 3]));
  return { cloud, grid, other, [Symbol.dispose]: () => [cloud, grid, other].forEach(dispose) };
}

const box = { min: -1, max: 1 };

const makingGrids = {
  voxelize: (gpu, { cloud }, options) => voxelize(gpu, cloud, lattice, options),
  nearest: (gpu, { cloud }, options) => nearestVoxels(gpu, cloud, lattice, options),
  'from voxels': (gpu, _, options) => gridFromVoxels(gpu, Int32Array.of(2 ** 22, 0, 0), lattice, options),
  stream: (gpu, _, options) => voxelizeStream(gpu, [source], lattice, { ...options, shardRecords: 500 }),
  density: (gpu, { cloud }, options) =>
    searchDensity(gpu, cloud, { ...options, pointsPerVoxel: 300, maxIterations: 2 }),
  pad: (gpu, { grid }, options) => ops.dilate(gpu, grid, { ...options, min: 0, max: 9 }),
  erode: (gpu, { grid }, options) => ops.erode(gpu, grid, { ...options, min: 0, max: [0, 0, 1] }),
  open: (gpu, { grid }, options) => ops.open(gpu, grid, { ...options, min: 0, max: [0, 0, 1] }),
  close: (gpu, { grid }, options) => ops.close(gpu, grid, { ...options, ...box }),
  hollow: (gpu, { grid }, options) => ops.hollow(gpu, grid, options),
  dual: (gpu, { grid }, options) => ops.dual(gpu, grid, options),
  coarsen: (gpu, { grid }, options) => ops.coarsen(gpu, grid, { ...options, factor: 2 }),
  refine: (gpu, { grid }, options) => ops.refine(gpu, grid, { ...options, factor: 2 }),
  clip: (gpu, { grid }, options) => ops.clip(gpu, grid, { ...options, min: [0, 0, 0], max: [28, 99, 99] }),
  prune: (gpu, { grid }, options) =>
    ops.prune(gpu, grid, { ...options, keep: new Uint8Array(grid.voxelCount).fill(1, 200) }),
  union: (gpu, { grid, other }, options) => ops.union(gpu, [grid, other], options),
  intersection: (gpu, { grid, other }, options) => ops.intersection(gpu, grid, other, options),
  difference: (gpu, { grid, other }, options) => ops.difference(gpu, grid, other, options),
};

async function coordinatesOf(made, options) {
  using points = made;
  const parts = [];
  for await (const { coordinates } of points.batches(options)) parts.push(Buffer.from(coordinates.xyz.buffer));
  return Buffer.concat(parts);
}

/** Each gives bytes, and keeps nothing on the GPU. With `discards`, a new grid is not written out. */
export const operations = {
  ...Object.fromEntries(
    Object.entries(makingGrids).map(([label, make]) => [
      label,
      async (gpu, inputs, { discards, ...options }) => {
        using made = await make(gpu, inputs, options);
        if (!discards) return await bytesOf(indexImage(gpu, made.grid ?? made, { name }));
      },
    ]),
  ),
  index: async (gpu, { grid }) => bytesOf(indexImage(gpu, grid, { name })),
  mask: async (gpu, { grid }) => bytesOf(maskImage(gpu, grid, { name })),
  'point grid': (gpu, { grid, cloud }, options) =>
    bytesOf(pointGridImage(gpu, grid, cloud, { ...options, name, encoding: 'voxel8', pagePoints: 400 })),
  'value grid': (gpu, { grid }, options) =>
    bytesOf(valueImage(gpu, grid, { ...options, name, field: constantField(0.5) })),
  'default size': async (gpu, { cloud }) => Buffer.from(`${await defaultVoxelSize(gpu, cloud)}`),
  survivors: (gpu, { grid, cloud }, options) => coordinatesOf(survivingPoints(gpu, [grid], cloud), options),
  async preview(gpu, _, options) {
    using preview = await previewCloud(gpu, [source, source], { ...options, maxPoints: 99 });
    return Buffer.from(`${preview.cloud.records}`);
  },
};
