import { expect, test } from 'vitest';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { untouchedTransform } from '../../src/formats/volume/placed-lattice';
import { seeded } from '../support/random';
import { buildGrid, expectedVoxels, scatteredEntries } from './build-grid';
import { countVoxels, entriesOf, openBytes, sourceOf, voxelsOf, worldVoxelsOf } from './support';

const random = seeded(3);
const decode = async (bytes) => decodeGrid((await openBytes(bytes, 'in.nvdb')).grids[0]);
const THREE = [
  [-1, 0, 0],
  [0, 0, 0],
  [0, 0, 1],
].map((ijk) => ({ ijk }));

function block(name, dataType, dataClass, ...arrays) {
  const data = Buffer.concat(arrays.map((array) => new Uint8Array(array.buffer)));
  const valueSize = { Unknown: 1, RGBA8: 4, Double: 8 }[dataType];
  return { name, dataType, dataClass, semantic: 'Unknown', data, valueSize, valueCount: data.length / valueSize };
}

const tensor = (dtype, shape, rows) =>
  block(`fvdb_jdata${dtype}`, 'Unknown', 'Unknown', BigInt64Array.from([shape.length, ...shape], BigInt), rows);

function withMatrix(bytes, matrix) {
  matrix.forEach((value, i) => bytes.writeDoubleLE(value, 384 + 8 * i));
  return bytes;
}

test('voxels and active tiles come with their values, and so do inactive ones that are not the background', async () => {
  const entries = [
    ...scatteredEntries(random, 500, () => [random.int(0, 9), -1, 0.5]),
    { ijk: [-64, 8, 16], span: 8, value: [7, 8, 9] },
    { ijk: [512, 0, 0], value: [1, 1, 1], active: false },
    { ijk: [8192, 0, 0], span: 4096, value: [1, 1, 1], active: false },
  ];
  const grid = await decode(
    buildGrid({ type: 'Vec3f', entries, voxelSize: [0.1, 0.2, 0.3], origin: [637000.05, 2, 3] }),
  );
  expect(voxelsOf(grid)).toEqual(expectedVoxels(entries));
  expect(grid).toMatchObject({ voxelSize: [0.1, 0.2, 0.3], origin: [637000.05, 2, 3], notices: [] });
  expect([...grid.origins]).not.toContain(512);
  expect([grid.tiles, grid.inactive].map((layers) => layers.map((layer) => [layer.span, ...entriesOf(layer)]))).toEqual(
    [
      [[8, [-64, 8, 16]]],
      [
        [1, [512, 0, 0]],
        [4096, [8192, 0, 0]],
      ],
    ],
  );
  expect([...grid.channels[0].rest]).toEqual([0, 0, 0, 7, 8, 9, 1, 1, 1, 1, 1, 1]);
});

test('a header that understates its voxels loses none', async () => {
  const entries = scatteredEntries(random, 100, () => random.int(1, 9));
  expect(voxelsOf(await decodeGrid(sourceOf(buildGrid({ entries, voxels: 1 }))))).toEqual(expectedVoxels(entries));
});

test('active root tiles stay tiles', async () => {
  const places = [
    [-4096, 0, 0],
    [0, 0, 0],
    [0, 4096, 0],
  ];
  const grid = await decode(buildGrid({ entries: places.map((ijk, value) => ({ ijk, span: 4096, value })) }));
  expect([countVoxels(grid), grid.origins.length, entriesOf(grid.tiles[0])]).toEqual([3 * 4096 ** 3, 0, places]);
  expect([...grid.channels[0].rest]).toEqual([0, 0, 1, 2]);
});

test("a level set's inside is listed at every level", async () => {
  const places = [
    [1, [64, 0, 0]],
    [8, [72, 0, 0]],
    [128, [256, 0, 0]],
    [4096, [-8192, 0, 0]],
  ];
  const entries = [...THREE, ...places.map(([span, ijk]) => ({ ijk, span, value: -3, active: false }))];
  const grid = await decode(buildGrid({ gridClass: 'LevelSet', background: 3, entries }));
  expect([grid.inside.map((layer) => [layer.span, ...entriesOf(layer)]), grid.inactive]).toEqual([places, []]);
});

test('channel arrays skip the background, and say what was left out', async () => {
  const blind = [
    block(
      'color',
      'RGBA8',
      'ChannelArray',
      Uint8Array.from({ length: 16 }, (_, i) => i),
    ),
    block('time', 'Double', 'ChannelArray', Float64Array.of(0, 1.5, 2.5, 3.5)),
    block('note', 'Unknown', 'Unknown', Uint8Array.of(1)),
  ];
  const grid = await decode(buildGrid({ type: 'OnIndex', entries: THREE, blind }));
  expect(voxelsOf(grid)).toEqual({
    '-1,0,0': [4, 5, 6, 7, 1.5],
    '0,0,0': [8, 9, 10, 11, 2.5],
    '0,0,1': [12, 13, 14, 15, 3.5],
  });
  expect(grid.notices).toEqual([expect.stringContaining('"note"')]);
  expect([...new Float64Array(grid.channels[1].exact.values.slice().buffer)]).toEqual([1.5, 2.5, 3.5]);
});

test.each([
  ['float32', [3, 2], Float32Array.of(1, 2, 3, 4, 5, 6), Float32Array.of(1, 2, 3, 4, 5, 6)],
  ['Half', [3], Uint16Array.of(0x3c00, 0xc100, 1), Float32Array.of(1, -2.5, 2 ** -24)],
  ['bfloat16', [3, 1, 1], Uint16Array.of(0x3f80, 0xc020, 0), Float32Array.of(1, -2.5, 0)],
  ['int8', [3], Int8Array.of(-1, 2, 3), Int32Array.of(-1, 2, 3)],
  ['int64', [3], BigInt64Array.of(-(2n ** 31n), 2n ** 31n - 1n, 3n), Int32Array.of(-(2 ** 31), 2 ** 31 - 1, 3)],
  ['int64', [3], BigInt64Array.of(2n ** 40n, 2n, 3n), Float32Array.of(2 ** 40, 2, 3)],
])('an fVDB tensor of %s', async (dtype, shape, rows, values) => {
  const grid = await decode(
    buildGrid({ type: 'OnIndex', gridClass: 'TensorGrid', entries: THREE, blind: [tensor(dtype, shape, rows)] }),
  );
  expect(grid.channels).toMatchObject([{ name: 'value', components: values.length / 3, values }]);
});

test.each([
  [[2], 'index 3'],
  [[3, 2 ** 40], 'does not fit'],
])('a tensor of shape %j is refused', async (shape, cause) => {
  const blind = [tensor('float32', shape, Float32Array.of(1, 2, 3))];
  await expect(decode(buildGrid({ type: 'OnIndex', entries: THREE, blind }))).rejects.toThrow(cause);
});

test.each([
  [[-1, 0, 0, 0, 2, 0, 0, 0, 4]],
  [[1, 0, 0, 0, 6e-17, 4, 0, -2, 6e-17]],
  [[0, 0, -4, 1, 0, 0, 0, -2, 0]],
  [[0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1]],
  [[1, 0.001, 0, 0, 1, 0, 0, 0, 1]],
])('under the matrix %j every value keeps its index and its place in the world', async (matrix) => {
  const entries = scatteredEntries(random, 300, () => [random.int(0, 999), 1, 2]);
  const origin = [10, 20, 30];
  const grid = await decode(withMatrix(buildGrid({ type: 'Vec3f', entries, origin }), matrix));
  const world = (ijk) =>
    origin.map((shift, row) => ijk.reduce((sum, i, column) => sum + matrix[3 * row + column] * i, shift));
  expect(voxelsOf(grid)).toEqual(expectedVoxels(entries));
  expect(Object.keys(worldVoxelsOf(grid)).map((key) => key.split(',').map(Number))).toEqual(
    entriesOf(grid).map((ijk) => world(ijk).map((at) => expect.closeTo(at, 9))),
  );
  expect(untouchedTransform({ ...grid, lattice: grid })).toEqual({ matrix, translation: origin });
});

test.each([
  [[1, 0, 0, 0, 0, 0, 0, 0, 1], 'voxel size of zero'],
  [[1, 0, 0, 1, 0, 0, 0, 0, 1], 'voxel size of zero'],
  [[NaN], 'not finite'],
])('the matrix %j is refused', async (matrix, cause) => {
  await expect(decode(withMatrix(buildGrid({ entries: THREE }), matrix))).rejects.toThrow(
    new RegExp(`^in.nvdb: .*${cause}`),
  );
});
