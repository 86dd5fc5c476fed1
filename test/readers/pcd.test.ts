import { describe, expect, test } from 'vitest';
import { COLORS, expectRefusal, file, POINTS, read, widened } from './support';
import { join, lines, pcd } from './write';

const XYZ = 'x:f32 y:f32 z:f32';
const packedColor = ([red, green, blue], alpha) => ((alpha << 24) | (red << 16) | (green << 8) | blue) >>> 0;
const floatWithBits = (bits) => new Float32Array(Uint32Array.of(bits).buffer)[0];

describe.each(['ascii', 'binary', 'binary_compressed'])('%s', (encoding) => {
  const readPcd = (fields, rows) => read(file('a.pcd', pcd(encoding, fields, rows)));

  test('fields of any type, count and case, with padding; the viewpoint moves nothing', async () => {
    const rows = POINTS.map(([x, y, z], i) => [1, 2, 3, z, x, 0, 0, y, 1000 * i, 2 ** 40, i]);
    const cloud = await readPcd('histogram:f32:3 Z:f64 X:f32 _:u8:2 Y:f32 Intensity:u16 t:u64 label:u32', rows);
    expect(cloud).toMatchObject({
      points: POINTS,
      intensities: [0, 1000, 2000],
      classes: [0, 1, 2],
      info: { records: 3, hasColor: false },
    });
  });

  test.each([
    ['rgb:f32', (color) => floatWithBits(packedColor(color, 0))],
    ['rgb:u32', (color) => packedColor(color, 255)],
    ['rgba:i32', (color) => packedColor(color, 255) | 0],
  ])('colour packed in %s', async (field, stored) => {
    const cloud = await readPcd(
      `${XYZ} ${field}`,
      POINTS.map((point, i) => [...point, stored(COLORS[i])]),
    );
    expect(cloud).toMatchObject({ points: POINTS, colors: widened(COLORS), info: { hasColor: true } });
  });

  test('the gaps of an organised cloud are skipped', async () => {
    const cloud = await readPcd(XYZ, [...Array(200).fill([NaN, NaN, NaN]), ...POINTS]);
    expect([cloud.skipped, cloud.points.slice(200)]).toEqual([200, POINTS]);
  });

  test('no points', async () => expect((await readPcd(XYZ, [])).points).toEqual([]));

  test('a header that counts more than there is', async () => {
    for (const count of [4, 1e12]) {
      const text = pcd(encoding, XYZ, POINTS).toString('latin1').replace('POINTS 3', `POINTS ${count}`);
      await expectRefusal(file('a.pcd', Buffer.from(text, 'latin1')), /cut short|not the size/);
    }
  });
});

test('the short header of early versions, and the zeros with which PCL fills a page', async () => {
  expect(
    (await read(file('a.pcd', 'COLUMNS x y z\r\nWIDTH 1\r\nHEIGHT 3\r\nDATA ascii\r\n', lines(POINTS)))).points,
  ).toEqual(POINTS);
  expect((await read(file('a.pcd', pcd('binary', XYZ, POINTS), Buffer.alloc(4000)))).points).toEqual(POINTS);
});

test.each([
  ['4.2108e+06', [0x80, 0x80, 0xe0]],
  [0xff102030, [0x10, 0x20, 0x30]],
])('a colour that is declared a float and printed as %s', async (value, color) => {
  expect((await read(file('a.pcd', pcd('ascii', `${XYZ} rgb:f32`, [[0, 0, 0, value]])))).colors).toEqual(
    widened([color]),
  );
});

const edited = (from, to) => pcd('ascii', XYZ, POINTS).toString().replace(from, to);
const compressed = pcd('binary_compressed', XYZ, POINTS);
const firstToken = compressed.indexOf('compressed\n') + 19;

test.each([
  ['no DATA line', 'VERSION 0.7\n'],
  ['unknown encoding "zstd"', edited('ascii', 'zstd')],
  ['3 FIELDS but 2 entries in SIZE', edited('4 4 4', '4 4')],
  ['gives "y" no valid TYPE', edited('4 4 4', '4 3 4')],
  ['more than 65536 values', edited('COUNT 1 1 1', 'COUNT 60000 60000 1')],
  ['no valid count of POINTS', edited('POINTS 3', 'POINTS many')],
  ['goes on at line 14', edited('POINTS 3', 'POINTS 2')],
  ['cut short', compressed.subarray(0, -1)],
  ['compressed points are damaged', join(compressed).fill(0x3f, firstToken, firstToken + 1)],
])('refused: %s', (cause, bytes) => expectRefusal(file('a.pcd', bytes), cause));
