import { expect, test } from 'vitest';
import { downloadGrid } from '../support/download';
import { importGrid } from '../../src/formats/volume/upload';
import { createLattice } from '../../src/model/lattice';
import { resample } from '../../src/ops/resample/resample';
import { readChannel } from '../../src/tree/channels/channel';
import { combinedRows, gridOfRows, meaningOf, mismatches, randomRows, rowsOf } from '../support/channels';
import { gridOf, useGpu } from '../support/gpu';
import { seeded } from '../support/random';
import { add, clumps, offsetsIn } from '../support/reference';

const context = useGpu();

/** A grid of a file whose leaves come in the order of these voxels, one to a leaf. */
function fileOf(name, origins, channels) {
  const masks = new Uint32Array(origins.length * 16).map((_, word) => Number(word % 16 === 0));
  const withBackground = (channel) => ({ ...channel, rest: new channel.values.constructor(channel.components) });
  const place = { voxelSize: [1, 1, 1], origin: [0, 0, 0], volumeClass: 'unknown' };
  return {
    name,
    ...place,
    origins: Int32Array.from(origins.flat()),
    masks,
    channels: channels.map(withBackground),
    notices: [],
  };
}

test('a grid comes back from the host with its channels, its volume and its shifted lattice', async () => {
  const { gpu } = context;
  const random = seeded(1);
  const rows = randomRows(
    random,
    clumps(random).map((voxel) => add(voxel, [5e6, 0, 0])),
  );
  using grid = await gridOfRows(gpu, rows, {
    lattice: createLattice(1),
    own: { semantic: 'fog', background: 2 },
  });
  using back = await importGrid(gpu, await downloadGrid(gpu, grid, 'scan'));
  expect(mismatches(await rowsOf(gpu, back), await rowsOf(gpu, grid))).toEqual([]);
  expect([back.lattice, meaningOf(back)]).toEqual([grid.lattice, meaningOf(grid)]);
});

test('leaves may come in any order, but not twice', async () => {
  const { gpu } = context;
  const origins = [
    [4096, 0, 0],
    [-8, 0, 0],
    [0, 128, 0],
    [0, 0, 0],
  ];
  const channels = [{ name: 'value', components: 2, values: Int32Array.of(1, -1, 2, -2, 3, -3, 4, -4) }];
  using grid = await importGrid(gpu, fileOf('pairs', origins, channels));
  expect([...(await readChannel(gpu, grid.channel('value')))]).toEqual([2, -2, 4, -4, 3, -3, 1, -1]);
  await expect(importGrid(gpu, fileOf('pairs', [...origins, origins[0]], []))).rejects.toThrow(
    /two leaves at one place/,
  );
  await expect(importGrid(gpu, fileOf('pairs', origins.slice(1), channels))).rejects.toThrow(/4 values for 3 voxels/);
  using none = await importGrid(gpu, fileOf('none', [], [{ ...channels[0], values: new Int32Array() }]));
  expect([none.voxelCount, none.channels.length]).toEqual([0, 1]);
});

const floats = (...numbers) => Float32Array.from(numbers);

test.each([
  ['anything', { values: Uint32Array.of(1, 2, 3, 4), stored: 'uint8' }, 'color', { color: 0x04030201 }],
  ['Cd', { values: floats(0.25, 7, -1) }, 'color', { value: [0.25, 7, -1] }],
  ['color', { values: floats(1, 0, 0) }, 'color', { value: [1, 0, 0] }],
  ['velocity', { values: floats(0.5, 0.25, 0) }, 'vector', { value: [0.5, 0.25, 0] }],
  ['celsius', { values: floats(-15) }, 'plain', { value: -15 }],
  ['index', { name: 'color', values: floats(0.25, 1, 0) }, 'color', { color: [0.25, 1, 0] }],
  ['index', { name: 'color', values: floats(0.2, 1, 0) }, 'color', { color: 0xff00ff33 }],
  ['index', { name: 'RGB', values: Uint32Array.of(200, 1, 0), stored: 'uint8' }, 'color', { color: 0xff0001c8 }],
  [
    'index',
    { name: 'color', values: Uint32Array.of(65535, 257, 0), stored: 'uint16' },
    'plain',
    { color: [65535, 257, 0] },
  ],
])(
  'the grid %s with %j is %s by its name and type, and loses no value',
  async (gridName, channel, semantic, expected) => {
    const channels = [{ name: 'value', components: channel.values.length, ...channel }];
    using grid = await importGrid(context.gpu, fileOf(gridName, [[0, 0, 0]], channels));
    expect(await rowsOf(context.gpu, grid)).toEqual([{ voxel: [0, 0, 0], ...expected }]);
    expect(grid.channels[0].semantic).toBe(semantic);
  },
);

function resampledRows(rows, { voxelSize, origin }) {
  const images = (index, axis) => {
    const at = (position) => (position - origin[axis]) / voxelSize[axis];
    if (voxelSize[axis] >= 1) return [Math.floor(at(index) + 0.5 + 1e-6), Math.floor(at(index) + 0.5 + 1e-6)];
    return [Math.ceil(at(index - 0.5) - 1e-6), Math.ceil(at(index + 0.5) - 1e-6) - 1];
  };
  return combinedRows(
    rows.flatMap((row) => {
      const [min, max] = [0, 1].map((end) => row.voxel.map((index, axis) => images(index, axis)[end]));
      return offsetsIn(min, max).map((voxel) => ({ ...row, voxel }));
    }),
  );
}

test.each([
  [1, [0.5, -7.25, 4099]],
  [2, [0, 0, 0]],
  [
    [1.5, 3.7, 1000],
    [0.3, -0.1, 9],
  ],
  [0.5, [0, 0, 0]],
  [
    [0.3, 0.99, 0.7],
    [0.11, 1e4, -3],
  ],
  [
    [0.04, 1, 2.6],
    [0, 0.4, 0],
  ],
])('resampling to voxels of %j at %j matches the reference', async (size, origin) => {
  const { gpu } = context;
  const random = seeded(3);
  const rows = randomRows(random, clumps(random, { count: 4, radius: 5, fill: 0.1 }), ['count', 'color', 'class']);
  using grid = await gridOfRows(gpu, rows);
  const lattice = createLattice(size, origin);
  using result = await resample(gpu, grid, lattice);
  expect(result.lattice).toEqual(lattice);
  const [found, expected] = [await rowsOf(gpu, result), resampledRows(rows, lattice)];
  const uncounted = (all) => all.map(({ count, ...row }) => row);
  const total = (all) => all.reduce((sum, { count }) => sum + count, 0);
  expect(mismatches(uncounted(found), uncounted(expected))).toEqual([]);
  expect(total(found)).toBe(total(rows));
});

test.each([0.013, 0.0999, 0.1001, 0.15])(
  'a solid at survey coordinates has no holes with voxels of %d',
  async (size) => {
    const { gpu } = context;
    const points = offsetsIn([0, 0, 0], [11, 11, 11]).map((voxel) =>
      add(
        [515368, 4918340, -2322],
        voxel.map((index) => index / 10),
      ),
    );
    using grid = await gridOf(gpu, points, createLattice(0.1));
    using result = await resample(gpu, grid, createLattice(size));
    const { min, max } = result.topology.bounds;
    expect(result.voxelCount).toBe(min.reduce((volume, low, axis) => volume * (max[axis] - low + 1), 1));
    const gaps = ['min', 'max'].flatMap((end) =>
      result.worldBounds[end].map((at, axis) => at - grid.worldBounds[end][axis]),
    );
    expect(Math.max(...gaps.map(Math.abs))).toBeLessThanOrEqual(size);
  },
);

test('resampling refuses what cannot fit, and keeps values that only move by whole voxels', async () => {
  const { gpu } = context;
  const volume = { semantic: 'plain', background: 3 };
  using grid = await gridOfRows(gpu, [{ voxel: [0, 0, 0], value: -1 }], { own: volume });
  await expect(resample(gpu, grid, createLattice(1e-4))).rejects.toThrow(/more than this GPU can hold/);
  using moved = await resample(gpu, grid, createLattice(1, [3, 0, 0]));
  expect([await rowsOf(gpu, moved), meaningOf(moved)]).toEqual([[{ voxel: [-3, 0, 0], value: -1 }], volume]);
});
