import { describe, expect, test } from 'vitest';
import { pointsFromArray } from '../../src/model/point-array';
import { seeded } from '../support/random';
import { collect, COLORS, expectRefusal, file, pack, POINTS, read, widened } from './support';
import { npy } from './write';

const flat = (type, rows, little = true) =>
  pack(
    type,
    rows.flat().map((value) => [value]),
    little,
  );
const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));

describe('NumPy', () => {
  const readNpy = (...parts) => read(file('a.npy', npy(...parts)));
  const MANY = Array.from({ length: 12 }, (_, i) => [i, 2 * i, 100 - i]);

  test.each(['<f4', '>f4', '<f8', '>f8', '<i2', '<i4', '>i4', '<i8', '|u1', '<u4'])('of type %s', async (descr) => {
    const data = flat(descr[1] + descr[2] * 8, MANY, descr[0] !== '>');
    expect((await readNpy(`'${descr}'`, '(12, 3)', data)).points).toEqual(MANY);
  });

  test('of half floats', async () => {
    const cloud = await readNpy(
      "'<f2'",
      '(2, 3)',
      flat('u16', [
        [0x3e00, 0xc000, 1],
        [0x7c00, 0, 0],
      ]),
    );
    expect(cloud.points).toEqual([[1.5, -2, 2 ** -24], null]);
  });

  test.each([
    ['(12, 3)', transposed(MANY), { fortran: true }],
    ['(3, 12)', transposed(MANY), {}],
    ['(3, 12)', MANY, { fortran: true }],
    ['(3, 4, 3)', MANY, {}],
    ['(12L, 3L)', MANY, { version: 2 }],
    ['(1, 12, 3)', MANY, { version: 3 }],
  ])('of shape %s (%#)', async (shape, rows, options) => {
    expect((await readNpy("'<f8'", shape, flat('f64', rows), options)).points).toEqual(MANY);
  });

  test.each(['(0, 3)', '(0,)'])('of shape %s', async (shape) =>
    expect((await readNpy("'<f8'", shape, '')).points).toEqual([]),
  );

  test.each([
    ['intensity', (i) => [i / 4], { intensities: [0, 0.25, 0.5], info: { hasColor: false } }],
    ['colour', (i) => COLORS[i], { colors: COLORS, eightBit: true }],
    ['colour from 0 to 1', (i) => COLORS[i].map((value) => value / 255), { colors: widened(COLORS) }],
    ['normals', () => [0.6, 0, 0.8], { info: { hasColor: false, hasIntensity: false } }],
  ])('with columns of %s', async (_, extra, expected) => {
    const rows = POINTS.map((point, i) => [...point, ...extra(i)]);
    const cloud = await readNpy("'<f8'", `(3, ${rows[0].length})`, flat('f64', rows));
    expect(cloud).toMatchObject({ points: POINTS, ...expected });
  });

  test('with named fields', async () => {
    const descr =
      "[('ok', '|b1'), ('', '|V3'), ('tag', '<U1'), ('xyz', '<f4', (3,)), ('rgb', '|u1', (3,)), ('class', '<i8')]";
    const data = pack(
      'u32 u32 f32 f32 f32 u8 u8 u8 i64',
      POINTS.map((point, i) => [1, 65, ...point, ...COLORS[i], i]),
    );
    expect(await readNpy(descr, '(3,)', data)).toMatchObject({
      points: POINTS,
      colors: widened(COLORS),
      classes: [0, 1, 2],
    });
  });

  test.each([
    ['shape (6, 2)', "'<f8'", '(6, 2)'],
    ['shape (12)', "'<f8'", '(12,)'],
    ['"|O", not numbers', "'|O'", '(4, 3)'],
    ['not real numbers', "'<c8'", '(4, 3)'],
    ['cut short', "'<f8'", '(99999999999999, 3)'],
    ['has no x, y, z', "[('points', '<f8', (4, 3))]", '(1,)'],
    ['nested', "[('a', [('x', '<f8')])]", '(1,)'],
    ['header is damaged', "'<f8'", 'None'],
  ])('refused: %s', (cause, descr, shape) => expectRefusal(file('a.npy', npy(descr, shape, Buffer.alloc(96))), cause));
});

describe('KITTI', () => {
  const sweep = (width) =>
    Array.from({ length: 420 }, (_, i) =>
      [20 * Math.cos(i / 99), 20 * Math.sin(i / 99), -1.7, (i % 7) / 8, i % 32, 0.5].slice(0, width).map(Math.fround),
    );

  test.each([
    ['a.bin', 4, 0],
    ['a.pcd.bin', 5, 0],
    ['a.bin', 3, 1],
    ['a.bin', 5, 1],
    ['a.bin', 6, 1],
  ])('%s with %i values a point', async (name, width, notices) => {
    const cloud = await read(file(name, flat('f32', sweep(width))));
    expect(cloud.points).toEqual(sweep(3));
    expect(cloud.info.notices).toHaveLength(notices);
    if (width === 4) expect(cloud.intensities).toEqual(sweep(4).map((row) => row[3]));
  });

  test('points in no order are still rows of four', async () => {
    const random = seeded(1);
    const rows = Array.from({ length: 420 }, () => [random(), random(), random(), random()]);
    expect((await read(file('a.bin', flat('f32', rows)))).points).toHaveLength(420);
  });

  test('a first value that looks like a byte-order mark is a value', async () => {
    expect((await read(file('a.bin', flat('u32', [[0x3f80feff, 0, 0, 0]])))).points).toEqual([
      [1 + 0xfeff / 2 ** 23, 0, 0],
    ]);
  });

  test('refuses what is cut short or not floats', async () => {
    await expectRefusal(file('a.bin', flat('f32', sweep(4)).subarray(0, -3)), 'not whole records of 16');
    await expectRefusal(file('a.bin', 'some text that is no point cloud'), 'not float32 coordinates');
  });
});

test('an array in memory is not changed', async () => {
  const xyz = Float64Array.of(1, Infinity, 3, 4, 5, 6);
  expect(await collect(pointsFromArray(xyz))).toMatchObject({ points: [null, [4, 5, 6]], skipped: 1 });
  expect(xyz[0]).toBe(1);
});
