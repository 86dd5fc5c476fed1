import { describe, expect, test } from 'vitest';
import { linearOfByte } from '../../src/base/srgb';
import { writeContainer } from '../../src/formats/nvdb/container';
import { featuresOf, tensorImage } from '../../src/formats/nvdb/image/tensor-image';
import { valueImage } from '../../src/formats/nvdb/image/value-image';
import { validateFile } from '../../src/formats/nvdb/validate';
import { densityOf } from '../../src/formats/volume/density';
import { colorOf, distanceOf } from '../../src/formats/volume/volumes';
import { createLattice } from '../../src/model/lattice';
import { constantField, storedField } from '../../src/tree/channels/field';
import { Grid } from '../../src/tree/grid';
import { Topology } from '../../src/tree/topology';
import { collect, failures, openBytes, sourceOf } from '../nvdb/support';
import { gridOfRows, randomRows } from '../support/channels';
import { useGpu } from '../support/gpu';
import { bytesOf } from '../support/points';
import { seeded } from '../support/random';
import { add, clumps, inFileOrder, memberOf, offsetsIn } from '../support/reference';
import { accessorOf, referenceStats } from './support';

const context = useGpu();
const random = seeded(31);
const voxels = inFileOrder(clumps(random, { count: 2, radius: 5 }));
const rgb = (color) => [0, 8, 16].map((shift) => (color >>> shift) & 255);
const squared = (vector) => vector.reduce((sum, value) => sum + value * value, 0);

async function serialised(rows, volumeOf, volume) {
  using grid = await gridOfRows(context.gpu, rows, { own: volume });
  const bytes = await bytesOf(valueImage(context.gpu, grid, { name: 'test', ...(await volumeOf(grid)) }));
  return { bytes, ...(await accessorOf(bytes)) };
}

const floats = (grid) => ({ field: storedField(grid.channel('value')), background: 7 });
const scalarCase = (make) => ({ make: () => ({ value: Math.fround(make()) }), volumeOf: floats, background: 7 });
const colorCase = { make: () => ({ color: random.int(0, 2 ** 32 - 1) }) };

test.each(
  Object.entries({
    floats: scalarCase(() => random() * 10 - 3),
    'a small spread around a large mean': scalarCase(() => 1e6 + random.int(0, 8) / 8),
    'floats whose squares overflow': scalarCase(() => (random() - 0.3) * 1e36),
    'one value throughout': scalarCase(() => 0.1),
    vectors: {
      make: () => ({ value: [0, 1, 2].map(() => random.int(-999, 999) / 64) }),
      volumeOf: floats,
      measure: squared,
      background: [7, 7, 7],
    },
    'linear colours': {
      ...colorCase,
      volumeOf: (grid) => colorOf(grid, 'test', 'color'),
      expected: ({ color }) => rgb(color).map((byte) => Math.fround(linearOfByte(byte))),
      measure: squared,
      background: [0, 0, 0],
    },
    RGBA8: {
      ...colorCase,
      volumeOf: (grid) => colorOf(grid, 'test', 'rgba8'),
      expected: ({ color }) => color,
      measure: (color) => squared(rgb(color)) / 255 ** 2,
      background: 0,
    },
  }),
)('%s: every voxel has its value and every node its statistics', async (_, kind) => {
  const { make, volumeOf, background, expected = ({ value }) => value, measure = (value) => value } = kind;
  const rows = voxels.map((voxel) => ({ voxel, ...make() }));
  const values = rows.map(expected);
  const { bytes, stats, valueAt } = await serialised(rows, volumeOf);
  expect(voxels.map(valueAt).join()).toBe(values.join());

  const isActive = memberOf(voxels);
  const inactive = [1, 16, 300, 1e5].flatMap((step) => voxels.map((voxel) => add(voxel, [0, step, 0])));
  const found = inactive.filter((voxel) => !isActive(voxel)).map((voxel) => String(valueAt(voxel)));
  expect([...new Set(found)]).toEqual([String(background)]);

  const reference = referenceStats(voxels, values, measure);
  expect(stats.size).toBe(reference.length);
  for (const [key, { min, max, mean, deviation }] of reference) {
    const node = stats.get(key);
    expect([node.min, node.max], key).toEqual([min, max]);
    expect(Math.abs(node.mean - mean), key).toBeLessThanOrEqual(Math.abs(mean) * 3e-7 + deviation * 1e-5);
    // Each child's mean is rounded to float32 before its parent takes their differences.
    expect(Math.abs(node.deviation - deviation), key).toBeLessThanOrEqual(deviation * 1e-5 + Math.abs(mean) * 6e-8);
  }
  expect(failures(await validateFile(await openBytes(await collect(writeContainer([sourceOf(bytes)])))))).toEqual([]);
});

test('a grid with no voxels has its background everywhere', async () => {
  using topology = Topology.empty(context.gpu);
  using grid = new Grid({ topology, lattice: createLattice(1) });
  const image = valueImage(context.gpu, grid, { name: 'empty', field: constantField(1), background: 2, enclosed: -2 });
  const { valueAt, header } = await accessorOf(await bytesOf(image));
  expect([header.voxels, valueAt([0, 0, 0])]).toEqual([0, 2]);
});

test('a window may begin anywhere in the statistics or in a table', async () => {
  using grid = await gridOfRows(context.gpu, randomRows(random, offsetsIn([0, 0, 0], [2, 2, 2])));
  using colors = await valueImage(context.gpu, grid, { name: 'colors', ...colorOf(grid, 'colors', 'color') });
  using tensor = tensorImage(context.gpu, grid, featuresOf([grid]), { name: 'tensor', metadata: { crs: 'EPSG:2992' } });
  for (const [image, start, end] of [
    [colors, colors.layout.root, colors.layout.upper],
    [tensor, tensor.layout.blindData[0], tensor.size],
  ]) {
    const pieces = [];
    for (let at = start; at < end; at += 32) pieces.push(await image.read(at, 32));
    expect(Buffer.concat(pieces)).toEqual(Buffer.from(await image.read(start, end - start)));
  }
});

describe('signed flood fill', () => {
  const levelSet = (rows, background, type = 'sdf') =>
    serialised(rows, (grid) => distanceOf(grid, 'test', type), { semantic: 'distance', background });

  /** The band within one voxel of the surface of a field. */
  const bandOf = (candidates, distance) =>
    candidates
      .map((voxel) => ({ voxel, value: Math.fround(distance(voxel)) }))
      .filter(({ value }) => Math.abs(value) < 1);

  function wrongVoxels({ valueAt }, probes, distance, background = 1) {
    const clamped = (voxel) => Math.max(-background, Math.min(background, Math.fround(distance(voxel))));
    return probes.filter((voxel) => valueAt(voxel) !== clamped(voxel)).slice(0, 5);
  }

  // A ball with a cavity that holds another ball, across the corner of eight root tiles.
  const nested = (voxel) => {
    const radius = Math.hypot(...add(voxel, [-2.3, 1.4, -0.6]));
    return Math.min(Math.max(radius - 27, 9 - radius), radius - 4);
  };
  const around = offsetsIn([-32, -32, -32], [32, 32, 32]);

  test.each([1, -1])('nested shells, with a background of %d', async (sign) => {
    const distance = (voxel) => sign * nested(voxel);
    const grid = await levelSet(bandOf(around, distance), sign);
    const probes = [...around.filter((_, index) => index % 5 === 0), [200, 0, 0], [0, -200, 9], [9000, 0, 0]];
    expect(wrongVoxels(grid, probes, distance)).toEqual([]);
    expect([grid.header.gridClass, grid.background]).toEqual(['LevelSet', sign]);
  });

  // No test can afford a whole band around a root tile. Two faces of a slab have the same signs along z.
  const slab = ([, , z]) => Math.abs(z - 4000) - 8500.5;
  const columns = offsetsIn([5, 5, 0], [6, 6, 0]);
  const alongZ = (step) => Array.from({ length: 30000 / step }, (_, at) => [5, 6, step * at - 12000]);
  const faces = bandOf(
    columns.flatMap((column) => alongZ(1).map(([, , z]) => add(column, [0, 0, z]))),
    slab,
  );

  test('the inside is negative in lower nodes, upper nodes and root tiles', async () => {
    const grid = await levelSet(faces, 1);
    expect(wrongVoxels(grid, alongZ(1), slab)).toEqual([]);
    expect([...grid.tiles]).toEqual([-4096, 0, 4096, 8192].map((z) => [`upper 0,0,${z}`, -1]));
  });

  test('the gap between two bodies stays outside', async () => {
    const gap = (voxel) => -slab(voxel);
    const grid = await levelSet(
      bandOf(
        faces.map(({ voxel }) => voxel),
        gap,
      ),
      1,
    );
    expect([grid.tiles.size, grid.valueAt([5, 5, 4000])]).toEqual([0, 1]);
  });

  test.each([
    [-0, 1],
    [-1e-42, -1],
  ])('beside a voxel of %d the value is %d', async (value, beside) => {
    const { valueAt } = await levelSet([{ voxel: [1, 1, 1], value }], 1);
    expect(valueAt([1, 1, 2])).toBe(beside);
  });

  test('as an unsigned distance, nothing is negative', async () => {
    const grid = await levelSet(faces, 1, 'udf');
    expect(wrongVoxels(grid, alongZ(1), (voxel) => Math.abs(slab(voxel)))).toEqual([]);
  });

  test('as a density, the inside is 1 and the surface is a ramp one voxel wide', async () => {
    const rows = faces.map(({ voxel, value }) => ({ voxel, value: value / 2 }));
    const volume = { semantic: 'distance', background: 1 };
    const { valueAt } = await serialised(rows, (grid) => densityOf(context.gpu, grid), volume);
    expect([-4502, -4501, -4500, -4499, 0].map((z) => valueAt([5, 5, z]))).toEqual([0, 0.25, 0.75, 1, 1]);
  });
});

test('density follows the point count, which a crowded voxel does not dim and an added voxel does not lack', async () => {
  const counts = [0, 1, 100000, ...Array(10).fill(2), ...Array(8).fill(7)];
  const rows = counts.map((count, x) => ({ voxel: [x, 0, 0], count }));
  const { valueAt } = await serialised(rows, (grid) => densityOf(context.gpu, grid));
  const expected = [2.5 / 7, 1 / 7, 1, 2 / 7, 1].map((value) => expect.closeTo(value, 6));
  expect([0, 1, 2, 3, 20].map((x) => valueAt([x, 0, 0]))).toEqual(expected);
});
