import { PerspectiveCamera } from 'three';
import { describe, expect, test } from 'vitest';
import { channelSchema, ownSchema } from '../../src/model/channel';
import { exportGrids } from '../../src/engine/export/formats';
import { DEFAULT_EXPORT } from '../../src/engine/export/settings';
import { createLattice } from '../../src/model/lattice';
import { applyEdits } from '../../src/ops/edit/apply';
import { selectVoxels } from '../../src/ops/edit/select';
import { prune } from '../../src/ops/intersection/intersection';
import { removeIslands } from '../../src/ops/islands/islands';
import { rotateStep } from '../../src/ops/place/place';
import { resample, resampleOnto } from '../../src/ops/resample/resample';
import { readChannel } from '../../src/tree/channels/channel';
import { Grid } from '../../src/tree/grid';
import { downloadLeaves } from '../../src/tree/download';
import { probeVoxel } from '../../src/tree/probe/voxel';
import { withoutTiles } from '../../src/tree/tiles/expand';
import { tilesOf } from '../../src/tree/tiles/layers';
import { collect, openBytes } from '../nvdb/support';
import { gridOf, useGpu, voxelsOf } from '../support/gpu';
import * as ops from '../support/operations';
import { offsetsIn } from '../support/reference';

const context = useGpu();
const FOG = ownSchema({ semantic: 'fog' });

async function layerOf(stack, span, cells, valueOf, schema = FOG) {
  const { gpu } = context;
  const { topology } = stack.use(await gridOf(gpu, cells));
  const values = stack.use(gpu.holding(Float32Array.from(await voxelsOf(gpu, { topology }), valueOf)));
  return { span, topology, channels: [{ ...schema, values }] };
}

/** A block of tiles with a notch and a few of another value, a rod of voxels against it, and a voxel apart. */
async function tiled(origin = [0, 0, 0]) {
  using stack = new DisposableStack();
  const cells = offsetsIn([-3, -2, 0], [3, 3, 5]).filter(([x, y, z]) => x < 3 || y < 2 || z > 1);
  const tiles = await layerOf(stack, 8, cells, ([x, y]) => (x === -3 && y === 0 ? 0.25 : 1));
  const voxels = await layerOf(stack, 1, [...offsetsIn([32, 0, 3], [40, 2, 5]), [70, 9, 9]], ([x]) => x / 64);
  return new Grid({ ...voxels, lattice: createLattice(1, origin), tiles: [tiles] });
}

async function contentsOf(grid) {
  const { gpu } = context;
  using whole = await withoutTiles(gpu, grid);
  const { origins, masks } = await downloadLeaves(gpu, whole.topology);
  const channels = await Promise.all(whole.channels.map((channel) => readChannel(gpu, channel)));
  return {
    count: grid.voxelCount,
    bounds: grid.bounds,
    lattice: grid.lattice,
    arrays: [origins, masks, ...channels].map((array) => Buffer.from(array.buffer).toString('base64')),
  };
}

const dab = { shape: 'sphere', radius: 6, path: [[30, 4, 4]] };
async function turnedOnto(gpu, grid) {
  using turned = await rotateStep.apply({ gpu }, grid, { axis: 'z', degrees: 30, centre: [0, 0, 0] });
  return await resampleOnto(gpu, turned, { lattice: grid.lattice });
}

function lasso(eye, target, points, within) {
  const camera = new PerspectiveCamera(60);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  const { elements } = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  return { shape: 'polygon', viewProjection: elements, points, within };
}
const ARROW = [
  [-0.9, -0.6],
  [0.8, -0.5],
  [0.2, 0.1],
  [0.7, 0.9],
  [-0.6, 0.5],
];
const SEEN = lasso([30, -20, 75], [0, 8, 24], ARROW);
const BLOCK = { shape: 'box', min: [-30, -9, 3], max: [12, 99, 99] };
const frameAt = (size) => ({ voxelSize: [size, size, size], origin: [0.2, 0, -0.1] });
const taking = (region, frame) => [{ mode: 'add', region, frame }];
const editing = (kind, selection, rest) => (gpu, grid) => applyEdits(gpu, grid, [{ kind, selection, ...rest }]);
const JOINED = { shape: 'connected', seed: [39, 1, 4] };

test.each([
  ['deleting a lasso', editing('delete', taking(SEEN))],
  [
    'keeping a lasso from inside, to a section',
    editing(
      'keep',
      taking(
        lasso(
          [-19, 3, 9],
          [30, 9, 30],
          ARROW.map(([u, v]) => [2 * u, 2 * v]),
          { point: [20, 0, 0], normal: [-1, 0.2, 0] },
        ),
      ),
    ),
  ],
  [
    'painting all but a lasso of other voxels',
    editing('fill', [...taking(SEEN, frameAt(2.3)), { mode: 'invert' }], { color: [9, 8, 7] }),
  ],
  [
    'keeping a box less a lasso',
    editing('keep', [
      ...taking(BLOCK),
      {
        mode: 'subtract',
        region: lasso(
          [0, 0, 300],
          [0, 0, 0],
          [
            [0, 0],
            [1, 0],
            [0, 1],
          ],
        ),
        frame: frameAt(0.4),
      },
    ]),
  ],
  ['moving a box', editing('move', taking(BLOCK), { offset: [3, -21, 5] })],
  ['moving a box by whole leaves', editing('move', taking(BLOCK), { offset: [8, -16, 0] })],
  ['keeping what is connected', editing('keep', taking(JOINED))],
  ['keeping what is connected in smaller voxels', editing('keep', taking(JOINED, frameAt(0.7)))],
  [
    'deleting what is connected in larger voxels, within a box',
    editing('delete', taking({ ...JOINED, bounds: { min: [2, -99, 0], max: [99, 99, 99] } }, frameAt(1.6))),
  ],
  [
    'prune',
    (gpu, grid) => prune(gpu, grid, { keep: Array.from({ length: grid.voxelCount }, (_, at) => at % 5000 > 1500) }),
  ],
  ['pad', (gpu, grid) => ops.dilate(gpu, grid, { min: -2, max: 3 })],
  ['erode', (gpu, grid) => ops.erode(gpu, grid, { min: -1, max: [9, 1, 1] })],
  ['open', (gpu, grid) => ops.open(gpu, grid, { neighbours: 6, steps: 2 })],
  ['close', (gpu, grid) => ops.close(gpu, grid, { neighbours: 26, steps: 3 })],
  ['dual', (gpu, grid) => ops.dual(gpu, grid)],
  ['dual:interior', (gpu, grid) => ops.dual(gpu, grid, { interior: true })],
  ['hollow', (gpu, grid) => ops.hollow(gpu, grid, { thickness: 9 })],
  ['coarsen', (gpu, grid) => ops.coarsen(gpu, grid, { factor: [2, 1, 3] })],
  ['refine', (gpu, grid) => ops.refine(gpu, grid, { factor: [1, 2, 1] })],
  ['clip', (gpu, grid) => ops.clip(gpu, grid, { min: [-20, -9, 3], max: [35, 99, 40] })],
  ['remove-islands', (gpu, grid) => removeIslands(gpu, grid, { minVoxels: 100 })],
  ['resample', (gpu, grid) => resample(gpu, grid, createLattice(0.9))],
  ['a turned resample', turnedOnto],
  [
    'strokes',
    (gpu, grid) =>
      applyEdits(gpu, grid, [
        { ...dab, kind: 'erase' },
        { ...dab, kind: 'add', radius: 3, color: [1, 2, 3] },
      ]),
  ],
  [
    'wide strokes',
    (gpu, grid) =>
      applyEdits(gpu, grid, [
        {
          kind: 'paint',
          shape: 'cube',
          radius: 15,
          path: [
            [-12, 20, 20],
            [9, 16, 30],
          ],
          color: [7, 8, 9],
          frame: frameAt(1.7),
        },
        {
          kind: 'erase',
          shape: 'sphere',
          radius: 17,
          path: [
            [-9, -9, 9],
            [20, -9, 12],
          ],
          within: { point: [14, 0, 0], normal: [-1, 0, 0] },
        },
        { ...dab, kind: 'add', radius: 2, path: [[3, -5, 11]], color: [1, 2, 3] },
        { kind: 'paint', shape: 'sphere', radius: 14, path: [[4, 4, 36]], color: [4, 5, 6], frame: frameAt(0.6) },
      ]),
  ],
  ['a crop', (gpu, grid) => applyEdits(gpu, grid, [{ kind: 'crop', min: [-20, -9, 3], max: [35, 99, 40] }])],
  ['union', (gpu, grid, other) => ops.union(gpu, [grid, other])],
  ['intersection', (gpu, grid, other) => ops.intersection(gpu, grid, other)],
  ['difference', (gpu, grid, other) => ops.difference(gpu, grid, other)],
])('%s gives tiles the voxels and values that it gives leaves, and keeps some', async (_, operate) => {
  const { gpu } = context;
  using grid = await tiled();
  using other = await tiled([19, 8, 0]);
  using flat = await withoutTiles(gpu, grid);
  using flatOther = await withoutTiles(gpu, other);
  using result = await operate(gpu, grid, other);
  using wanted = await operate(gpu, flat, flatOther);
  const [got, want] = [await contentsOf(result), await contentsOf(wanted)];
  expect({ ...got, arrays: got.arrays.map((array, at) => array === want.arrays[at]) }).toEqual({
    ...want,
    arrays: want.arrays.map(() => true),
  });
  expect(result.tiles.length).toBeGreaterThan(0);
});

test('a root tile is cut, moved and probed without its volume being spelt out', async () => {
  const { gpu } = context;
  using stack = new DisposableStack();
  const root = await layerOf(stack, 4096, [[0, 0, 0]], () => 0.5);
  const voxel = await layerOf(stack, 1, [[-1, 0, 0]], () => 2);
  using grid = new Grid({ ...voxel, lattice: createLattice(1, [0, 0, 0]), tiles: [root] });
  using cut = await ops.clip(gpu, grid, { min: [0, 0, 0], max: [4095, 4095, 2047], space: 'index' });
  expect([cut.voxelCount, cut.topology.leafCount, cut.tiles.map(({ span }) => span)]).toEqual([2 ** 35, 0, [128]]);
  using holed = await applyEdits(gpu, cut, [{ kind: 'erase', shape: 'cube', radius: 1.5, path: [[100, 100, 100]] }]);
  expect([holed.voxelCount, holed.topology.leafCount]).toEqual([2 ** 35 - 27, 1]);
  expect(await probeVoxel(gpu, holed, [100, 100, 100])).toMatchObject({ active: false });
  expect(await probeVoxel(gpu, holed, [900, 9, 9])).toMatchObject({
    active: true,
    tile: 128,
    values: { value: [0.5] },
  });
  await expect(withoutTiles(gpu, grid)).rejects.toThrow('more than this GPU can hold');
});

test.each([6, 18, 26])(
  'islands of %i neighbours reach across tiles of every size, and count their voxels',
  async (neighbours) => {
    const { gpu } = context;
    using stack = new DisposableStack();
    // Each kind meets the next larger at a face, at an edge and at a corner.
    const meeting = [
      [-1, 3, 3],
      [-1, -1, 5],
      [-1, -1, -1],
    ];
    const voxels = [
      [-9, 24, 24],
      [-9, -9, 40],
      [-9, -9, -9],
      [-11, 24, 24],
      [128, 5, 5],
      [129, 5, 5],
      [300, 0, 0],
    ];
    const tiles = [
      await layerOf(stack, 8, [...meeting, [30, 0, 0]], () => 1),
      await layerOf(stack, 128, [[0, 0, 0]], () => 1),
    ];
    using grid = new Grid({ ...(await layerOf(stack, 1, voxels, () => 2)), lattice: createLattice(1), tiles });
    const largest = 128 ** 3 + 2 + 513 * ([6, 18, 26].indexOf(neighbours) + 1);
    const left = async (minVoxels) => stack.use(await removeIslands(gpu, grid, { minVoxels, neighbours })).voxelCount;
    expect([await left(514), await left(largest), await left(largest + 1)]).toEqual([largest, largest, 0]);
  },
);

describe('a solid of 2^30 voxels', () => {
  const SIDE = 1024;
  /** Its voxels would take 200 MB as leaves, and their values 4 GB. */
  async function huge() {
    using stack = new DisposableStack();
    const tiles = [await layerOf(stack, 128, offsetsIn([0, 0, 0], [7, 7, 7]), () => 0.5)];
    const voxels = await layerOf(
      stack,
      1,
      [
        [-1, 0, 0],
        [-9, 0, 0],
      ],
      () => 2,
    );
    return new Grid({ ...voxels, lattice: createLattice(1, [0, 0, 0]), tiles });
  }
  const above = (points) => ({
    shape: 'polygon',
    viewProjection: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1],
    points,
  });
  // It leaves a column of 100 by 28 voxels.
  const NOTCHED = above([
    [-20, -9],
    [3000, -9],
    [3000, 995.5],
    [923.5, 995.5],
    [923.5, 3000],
    [-20, 3000],
  ]);
  const HALF = { shape: 'box', min: [512, 0, 0], max: [9999, 9999, 9999] };
  const BODY = { shape: 'connected', seed: [900, 900, 900] };

  test.each([
    ['a lasso is deleted', editing('delete', taking(NOTCHED)), 100 * 28 * SIDE],
    [
      'a lasso is inverted',
      (gpu, grid) => selectVoxels(gpu, grid, [...taking(NOTCHED), { mode: 'invert' }]),
      100 * 28 * SIDE,
    ],
    ['a half is painted', editing('fill', taking(HALF), { color: [1, 2, 3] }), SIDE ** 3 + 2],
    ['a half is moved', editing('move', taking(HALF), { offset: [-8, 0, 0] }), (SIDE - 8) * SIDE ** 2 + 2],
    ['what is connected is kept', editing('keep', taking(BODY)), SIDE ** 3 + 1],
    ['what is connected in larger voxels is deleted', editing('delete', taking(BODY, frameAt(4))), 1],
    [
      'a wide brush erases',
      (gpu, grid) => applyEdits(gpu, grid, [{ kind: 'erase', shape: 'cube', radius: 162, path: [[191.5, 191.5, 0]] }]),
      SIDE ** 3 + 2 - 324 * 324 * 163,
    ],
    ['islands are removed', (gpu, grid) => removeIslands(gpu, grid, { minVoxels: 2 ** 30 }), SIDE ** 3 + 1],
  ])('%s within 32 MiB', async (_, operate, voxels) => {
    const { gpu, memory } = context;
    using grid = await huge();
    memory.resetPeak();
    using result = await operate(gpu, grid);
    expect(result.voxelCount).toBe(voxels);
    expect(memory.peakBytes).toBeLessThan(2 ** 25);
  });

  test('a mask for it is refused with the count', async () => {
    using grid = await huge();
    await expect(prune(context.gpu, grid, { keep: [1] })).rejects.toThrow('1 entries for 1,073,741,826 voxels');
  });
});

test('a solid too large to index is a mask with tiles by default', async () => {
  const { gpu } = context;
  using stack = new DisposableStack();
  const tiles = [await layerOf(stack, 128, offsetsIn([0, 0, 0], [15, 15, 15]), () => 1)];
  const { topology } = await layerOf(stack, 1, [[-1, 0, 0]], () => 1);
  using grid = new Grid({ topology, lattice: createLattice(1), tiles });
  using file = await exportGrids(gpu, [{ name: 'solid', grid }], DEFAULT_EXPORT);
  const bytes = await collect(file.stream());
  expect(bytes.length).toBeLessThan(2 ** 20);
  expect((await openBytes(bytes)).grids[0].header).toMatchObject({ type: 'Mask', voxels: 2 ** 33 + 1 });
});

test('solids of several values stay tiles when they are moved', async () => {
  const { gpu } = context;
  using stack = new DisposableStack();
  const tiles = [await layerOf(stack, 128, offsetsIn([0, 0, 0], [2, 0, 0]), ([x]) => x + 1)];
  using grid = new Grid({ ...(await layerOf(stack, 1, [[-1, 0, 0]], () => 9)), lattice: createLattice(1), tiles });
  using moved = await editing('move', [{ mode: 'invert' }], { offset: [3, 0, 0] })(gpu, grid);
  expect([moved.voxelCount, moved.topology.leafCount]).toEqual([grid.voxelCount, 4 * 16 ** 2]);
  const valueAt = async (x) => (await probeVoxel(gpu, moved, [x, 0, 0])).values.value[0];
  expect(await Promise.all([2, 60, 130, 131, 200, 386].map(valueAt))).toEqual([9, 1, 1, 2, 2, 3]);
});

test('full blocks of cells become the largest tiles', async () => {
  const { gpu } = context;
  using owned = new DisposableStack();
  const { topology } = owned.use(await gridOf(gpu, offsetsIn([-1, 0, 0], [15, 15, 15])));
  const layers = await tilesOf({ gpu, owned }, topology, [channelSchema({ name: 'a', type: 'u32', background: [7] })]);
  expect(layers.map(({ span, topology }) => [span, topology.voxelCount])).toEqual([
    [8, 256],
    [128, 1],
  ]);
  expect([...(await readChannel(gpu, layers[1].channels[0]))]).toEqual([7]);
});

test('an inactive value stays until a step makes its voxel active', async () => {
  const { gpu } = context;
  using stack = new DisposableStack();
  const active = await layerOf(stack, 1, [[7, 0, 0]], () => 2);
  const inactive = [await layerOf(stack, 8, [[1, 0, 0]], () => 9)];
  using grid = new Grid({ ...active, lattice: createLattice(1), inactive, metadata: { author: 'a' } });
  using padded = await ops.dilate(gpu, grid, { neighbours: 6 });
  expect(await probeVoxel(gpu, padded, [8, 0, 0])).toMatchObject({ active: true, values: { value: [2] } });
  expect(await probeVoxel(gpu, padded, [9, 0, 0])).toMatchObject({ active: false, values: { value: [9] } });
  expect(padded.metadata).toEqual({ author: 'a' });
});
