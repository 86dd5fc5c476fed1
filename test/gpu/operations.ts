import { dispose } from '../../src/base/disposable';
import { MESHING } from '../../src/engine/library/meshing';
import { createStep, definitionOf, STEP_NAMES } from '../../src/engine/steps/step';
import { indexImage, maskImage } from '../../src/formats/nvdb/image/index-image';
import { valueImage } from '../../src/formats/nvdb/image/value-image';
import { pointGridImage } from '../../src/formats/nvdb/point-grid/image';
import { createLattice } from '../../src/model/lattice';
import { actsOnPoints } from '../../src/ops/definition';
import { applyEdits } from '../../src/ops/edit/apply';
import { prune } from '../../src/ops/intersection/intersection';
import { emptyLevelSet } from '../../src/ops/level-set/band';
import { loadMesh } from '../../src/ops/mesh/load';
import { voxelizeMesh } from '../../src/ops/mesh/voxelize';
import { withPointChannels } from '../../src/ops/point-channels/from-points';
import { voxelizeBatch } from '../../src/ops/points/batch';
import { defaultVoxelSize } from '../../src/ops/points/default-size';
import { searchDensity } from '../../src/ops/points/density';
import { gridFromVoxels } from '../../src/ops/points/from-voxels';
import { loadPoints } from '../../src/ops/points/load';
import { nearestVoxels } from '../../src/ops/points/nearest';
import { previewCloud } from '../../src/ops/points/preview';
import { voxelizeStream } from '../../src/ops/points/stream';
import { exportGrids } from '../../src/engine/export/formats';
import { DEFAULT_EXPORT } from '../../src/engine/export/settings';
import { collect } from '../nvdb/support';
import { voxelize } from '../../src/ops/points/voxelize';
import { union } from '../../src/ops/union/union';
import { constantField } from '../../src/tree/channels/field';
import { box } from '../mesh/shapes';
import { meshOf } from '../mesh/support';
import { batchedSource, bytesOf, doubles, onSphere } from '../support/points';
import { seeded } from '../support/random';

const random = seeded(2);
const points = [...onSphere(random, 600, 5, [28, 20, 20]), ...Array(90).fill([28, 20, 20]), [4000, 20, 20]];
const source = batchedSource(doubles(points), 250, {
  extra: (_, count) => ({ attributes: new Uint32Array(count * 3) }),
});
const lattice = createLattice(1);
const name = 'grid';
const DAB = { shape: 'sphere', radius: 1.5, path: [[28, 20, 20]] };

/** What the operations start from. */
export async function createInputs(gpu) {
  const cloud = await loadPoints(gpu, source, { chunkRecords: 400 });
  const grid = await voxelize(gpu, cloud, lattice);
  const other = await gridFromVoxels(gpu, Int32Array.of(24, 19, 17, 4, 5, 6), createLattice(1, [1, 2, 3]));
  const counted = await withPointChannels(gpu, grid, cloud, ['count']);
  using nothing = emptyLevelSet(gpu, { lattice }, 1);
  const ball = await applyEdits(gpu, nothing, [{ ...DAB, kind: 'add', color: [1, 2, 3] }]);
  const made = { cloud, grid, counted, other, ball };
  return { ...made, [Symbol.dispose]: () => Object.values(made).forEach(dispose) };
}

/** Values that make a step do something here, where its defaults do not. */
const EXAMPLES = {
  pad: { min: 0, max: 9 },
  erode: { min: 0, max: [0, 0, 1] },
  clip: { min: [0, 0, 0], max: [28, 99, 99] },
  resample: { size: 0.7 },
  offset: { distance: 0.5 },
  levelSet: { band: 1.5 },
  edit: { edit: { kind: 'erase', shape: 'sphere', radius: 2, path: [[28, 20, 25]] } },
};

const SURFACE_STEPS = STEP_NAMES.filter((op) => ['surface', 'primitive'].includes(definitionOf(op).group));

const ofLevelSets = {
  'level set and mask': (gpu, { ball, other }, options) => union(gpu, [ball, other], options),
  'blended stroke': (gpu, { ball }, options) =>
    applyEdits(gpu, ball, [{ ...DAB, kind: 'erase', radius: 1, blend: 1 }], options),
};

/** These make hundreds of calls, most of them the builder's, so only every so many is made to fail. */
export const strideOf = (label) =>
  [...SURFACE_STEPS, 'solid', 'batch'].includes(label) ? 7 : label in ofLevelSets ? 23 : 1;

/** Every step of the registry that uses the GPU, on a grid with a channel. */
const steps = Object.fromEntries(
  STEP_NAMES.filter((op) => !actsOnPoints(definitionOf(op)) && definitionOf(op).group !== 'place').map((op) => [
    op,
    async (gpu, inputs, { signal }) => {
      // As the engine holds them while a step's code loads.
      using grid = (SURFACE_STEPS.includes(op) ? inputs.ball : inputs.counted).share();
      using other = inputs.other.share();
      return await definitionOf(op).apply(
        { gpu, signal, operand: () => other },
        grid,
        createStep(op, EXAMPLES[op]).params,
      );
    },
  ]),
);

const makingGrids = {
  voxelize: (gpu, { cloud }, options) => voxelize(gpu, cloud, lattice, options),
  async batch(gpu, { cloud }, options) {
    using held = cloud.share();
    using grids = await voxelizeBatch(gpu, Array(8).fill({ cloud: held, lattice }), options);
    return grids[5].share();
  },
  nearest: (gpu, { cloud }, options) => nearestVoxels(gpu, cloud, lattice, options),
  'from voxels': (gpu, _, options) => gridFromVoxels(gpu, Int32Array.of(2 ** 22, 0, 0), lattice, options),
  stream: (gpu, _, options) => voxelizeStream(gpu, [source], lattice, { ...options, shardRecords: 500 }),
  density: (gpu, { cloud }, options) =>
    searchDensity(gpu, cloud, { ...options, pointsPerVoxel: 300, maxIterations: 2 }),
  ...steps,
  ...ofLevelSets,
  scale: (gpu, { ball }, { signal }) =>
    gpu.confirmed(() => definitionOf('scale').apply({ gpu, signal }, ball, createStep('scale').params)),
  prune: (gpu, { grid }, options) =>
    prune(gpu, grid, { ...options, keep: new Uint8Array(grid.voxelCount).fill(1, 200) }),
  async solid(gpu, _, options) {
    const cube = meshOf(box([0, 0, 0], [3, 3, 12]));
    using mesh = await loadMesh(gpu, [{ ...cube, colors: new Uint32Array(36) }], options);
    return await voxelizeMesh(gpu, mesh, lattice, { ...options, mode: 'solid' });
  },
  channels: (gpu, { grid, cloud }, options) =>
    gpu.confirmed(() => withPointChannels(gpu, grid, cloud, ['count', 'color', 'z:deviation'], options)),
};

const pointFile = (points, edits) => async (gpu, inputs, options) => {
  // A file's grids must outlive it.
  using grid = inputs.grid.share();
  using cloud = inputs.cloud.share();
  using file = await exportGrids(gpu, [{ name, grid, cloud, edits }], {
    ...DEFAULT_EXPORT,
    ...options,
    format: 'ply',
    points,
  });
  return await collect(file.stream(options));
};
const selection = [{ mode: 'add', region: { shape: 'box', min: [0, 0, 0], max: [28, 99, 99] } }];

/** Each gives bytes, and keeps nothing on the GPU. With `discards`, a new grid is not written out; `withValues` adds its channels. */
export const operations = {
  ...Object.fromEntries(
    Object.entries(makingGrids).map(([label, make]) => [
      label,
      async (gpu, inputs, { discards, withValues, ...options }) => {
        using made = await make(gpu, inputs, options);
        if (discards) return;
        const grid = made.grid ?? made;
        const values = withValues ? grid.layers.flatMap(({ channels }) => channels.map(({ values }) => values)) : [];
        const bytes = await bytesOf(indexImage(gpu, grid, { name }));
        return values.length > 0 ? Buffer.concat([bytes, Buffer.from(await gpu.read(...values))]) : bytes;
      },
    ]),
  ),
  index: async (gpu, { grid }) => bytesOf(indexImage(gpu, grid, { name })),
  mask: async (gpu, { grid }) => bytesOf(maskImage(gpu, grid, { name })),
  'point grid': (gpu, { grid, cloud }, options) =>
    bytesOf(pointGridImage(gpu, grid, cloud, { ...options, name, encoding: 'voxel8', pagePoints: 400 })),
  'value grid': (gpu, { grid }, options) =>
    bytesOf(valueImage(gpu, grid, { ...options, name, field: constantField(0.5) })),
  'smooth mesh': async (gpu, { grid }, options) =>
    Buffer.from((await MESHING.readMesh(gpu, grid, { ...options, mesh: 'smooth' })).triangles.buffer),
  'cube mesh': async (gpu, { grid }, options) =>
    Buffer.from((await MESHING.readMesh(gpu, grid, options)).positions.buffer),
  measures: async (gpu, { grid }, options) => Buffer.from(`${(await MESHING.measure(gpu, grid, options)).area}`),
  'default size': async (gpu, { cloud }) => Buffer.from(`${await defaultVoxelSize(gpu, cloud)}`),
  survivors: pointFile('surviving', [{ kind: 'move', selection, offset: [1, 0, 0] }]),
  'nearest points': pointFile('nearest'),
  async preview(gpu, _, options) {
    using preview = await previewCloud(gpu, [source, source], { ...options, maxPoints: 99 });
    return Buffer.from(`${preview.cloud.records}`);
  },
};
