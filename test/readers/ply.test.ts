import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { readMesh } from '../../src/formats/mesh/read';
import { areaOf } from '../../src/ops/mesh/geometry';
import { COLORS, expectRefusal, file, near, POINTS, read, widened } from './support';
import { join, ply } from './write';

const XYZ = 'x:f32 y:f32 z:f32';
const BINARY = 'binary_little_endian';
const vertices = (properties, extra) => [
  'vertex',
  `${XYZ} ${properties}`,
  POINTS.map((point, i) => [...point, ...extra(i)]),
];

describe.each(['ascii', BINARY, 'binary_big_endian'])('%s', (encoding) => {
  const input = (...elements) => file('a.ply', ply(encoding, elements));

  test.each(['\n', '\r\n', '\r'])('properties in any order, with lines that end in %j', async (lineEnd) => {
    const properties = 'blue:u8 z:f64 nx:f32 scalar_Intensity:f32 X:f32 green:u8 label:i16 y:f64 red:u8';
    const rows = POINTS.map(([x, y, z], i) => [COLORS[i][2], z, 9, i / 2, x, COLORS[i][1], i + 4, y, COLORS[i][0]]);
    expect(await read(file('a.ply', ply(encoding, [['vertex', properties, rows]], lineEnd)))).toMatchObject({
      points: POINTS,
      colors: widened(COLORS),
      intensities: [0, 0.5, 1],
      classes: [4, 5, 6],
      info: { records: 3, notices: [] },
    });
  });

  test.each([
    ['i8', -128],
    ['u8', 10],
    ['i16', -32768],
    ['u16', 65535],
    ['i32', 2 ** 31 - 1],
    ['u32', 2 ** 32 - 1],
    ['f32', 0.1, Math.fround(0.1)],
    ['f64', 5412345.001],
  ])('coordinates of type %s', async (type, value, stored = value) => {
    const cloud = await read(input(['vertex', XYZ.replaceAll('f32', type), [[value, 1, value]]]));
    expect(cloud.points).toEqual([[stored, 1, stored]]);
  });

  test('lists among the properties, and other elements first', async () => {
    const rows = POINTS.map(([x, y, z], i) => [x, Array(i).fill(7), y, z, [1]]);
    const cloud = await read(
      input(
        ['camera', 'a:f64', [[1]]],
        ['edge', 'ends:u8:i32', [[[1, 2]], [[]]]],
        ['vertex', 'x:f32 views:u16:f64 y:f32 z:f32 more:i32:u8', rows],
      ),
    );
    expect(cloud.points).toEqual(POINTS);
  });

  test.each([
    ['f32', 1 / 255, widened(COLORS), false],
    ['f32', 1, COLORS, true],
    ['u16', 257, widened(COLORS), false],
    ['i32', 1, COLORS, true],
  ])('colours of type %s in steps of %f', async (type, step, colors, eightBit) => {
    const element = vertices(`red:${type} green:${type} blue:${type}`, (i) => COLORS[i].map((value) => value * step));
    expect(await read(input(element))).toMatchObject({ colors, eightBit });
  });

  test('a Gaussian splat gives centres and base colours', async () => {
    const harmonics = (i) => COLORS[i].map((value) => (value / 255 - 0.5) / 0.28209479177387814);
    const cloud = await read(
      input(vertices('f_dc_0:f32 f_dc_1:f32 f_dc_2:f32 opacity:f32', (i) => [...harmonics(i), -3])),
    );
    expect(cloud).toMatchObject({ points: POINTS, colors: widened(COLORS), info: { format: 'PLY, Gaussian splat' } });
  });

  test('non-finite points keep their places and are counted', async () => {
    const cloud = await read(input(['vertex', XYZ, [[0, NaN, 0], POINTS[0], [0, 0, -Infinity]]]));
    expect(cloud).toMatchObject({ points: [null, POINTS[0], null], skipped: 2 });
    expect(cloud.batches[0].storedBounds).toEqual({ min: POINTS[0], max: POINTS[0] });
  });

  test('no points, also without a last line break', async () => {
    const bytes = ply(encoding, [['vertex', XYZ, []]]);
    for (const end of [undefined, -1]) expect((await read(file('a.ply', bytes.subarray(0, end)))).points).toEqual([]);
  });

  test('a cut file is refused', () =>
    expectRefusal(
      file('a.ply', ply(encoding, [['vertex', XYZ, POINTS]]).subarray(0, -7)),
      /cut short|line 12 has 1 of the 3/,
    ));

  const L_SHAPE = [
    [2, 1, 0],
    [1, 1, 0],
    [1, 2, 0],
    [0, 2, 0],
    [0, 0, 0],
    [2, 0, 0],
  ];
  const meshOf = async (faces) => readMesh(await openInput(input(['vertex', XYZ, L_SHAPE], faces)));

  test.each([1, -1])('a concave face is covered once, facing %i', async (facing) => {
    const corners = facing > 0 ? [0, 1, 2, 3, 4, 5] : [0, 5, 4, 3, 2, 1];
    const { positions, triangles } = await meshOf([
      'face',
      'flags:u8 vertex_index:u8:u32 uv:u8:f32',
      [[1, corners, [0.5]]],
    ]);
    let area = 0;
    for (let at = 0; at < triangles.length; at += 3) {
      const [a, b, c] = [...triangles.subarray(at, at + 3)].map((vertex) => L_SHAPE[vertex]);
      expect(((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) * facing).toBeGreaterThanOrEqual(0);
      area += areaOf(positions, ...triangles.subarray(at, at + 3));
    }
    expect(area).toBe(3);
  });

  test('strips keep their winding', async () => {
    const { triangles } = await meshOf(['tristrips', 'vertex_indices:i32:i32', [[[0, 1, 2, 3, -1, 3, 4, 5]]]]);
    expect([...triangles]).toEqual([0, 1, 2, 2, 1, 3, 3, 4, 5]);
  });

  test.each([6, -1])('a face with vertex %i is refused', async (vertex) => {
    await expect(meshOf(['face', 'vertex_indices:u8:i32', [[[0, 1, vertex]]]])).rejects.toThrow(
      `a.ply: a face uses vertex ${vertex},`,
    );
  });
});

test.each([
  [1 / 255, widened(COLORS), false],
  [1, COLORS, true],
])('float colours in steps of %f after a long black start', async (step, colors, eightBit) => {
  const rows = [...Array(12_000).fill([0, 0, 0]), ...COLORS].map((rgb) => [
    0,
    0,
    0,
    ...rgb.map((value) => value * step),
  ]);
  const cloud = await read(file('a.ply', ply('ascii', [['vertex', `${XYZ} red:f32 green:f32 blue:f32`, rows]])));
  expect([cloud.colors.slice(-3), cloud.eightBit]).toEqual([colors, eightBit]);
});

test.each([true, false])("SuperSplat's compressed form, with bounds for colour: %s", async (boundsColor) => {
  const names = ['xyz', ...(boundsColor ? ['rgb'] : [])].flatMap((axes) =>
    ['min', 'max'].flatMap((end) => [...axes].map((axis) => `${end}_${axis}:f32`)),
  );
  const chunks = [0, 10_000].map((x) => [x, 0, 0, x + 2047, 1023, 2 * 2047, 0, 0, 0, 1, 1, 0.2]);
  const splats = Array.from({ length: 257 }, (_, i) => [(i << 21) | (5 << 11) | 7, 0, 0, 0xff33ff80]);
  const packed = ['position', 'rotation', 'scale', 'color'].map((name) => `packed_${name}:u32`).join(' ');
  const cloud = await read(
    file(
      'a.ply',
      ply(BINARY, [
        ['chunk', names.join(' '), chunks.map((row) => row.slice(0, names.length))],
        ['vertex', packed, splats],
      ]),
    ),
  );
  expect(cloud.points.slice(255)).toEqual(
    near([
      [255, 5, 14],
      [10_256, 5, 14],
    ]),
  );
  expect(cloud.colors[256]).toEqual([65535, 0x3333, boundsColor ? 0x3333 : 65535]);
});

const edited = (encoding, from, to) =>
  Buffer.from(
    ply(encoding, [['vertex', XYZ, POINTS]])
      .toString('latin1')
      .replace(from, to),
    'latin1',
  );

test('records that the header does not count are pointed out', async () => {
  expect((await read(file('a.ply', edited(BINARY, 'vertex 3', 'vertex 1')))).info.notices).toEqual([
    expect.stringMatching(/room for 2 more/),
  ]);
});

test.each([
  ['no end_header', 'ply\nformat ascii 1.0\n'],
  ['none of the formats', edited('ascii', 'ascii', 'ebcdic')],
  ['unknown type "real"', edited('ascii', 'float x', 'real x')],
  ['no valid count', edited('ascii', 'vertex 3', 'vertex -3')],
  ['without a vertex element', edited('ascii', 'vertex', 'voxel')],
  ['has no z among its fields ("x", "y", "w")', edited('ascii', 'float z', 'float w')],
  ['line 11: "5o.125" is not a number', edited('ascii', '50.', '5o.')],
  ['goes on at line 12', edited('ascii', 'vertex 3', 'vertex 2')],
  ['cut short', edited('ascii', 'vertex 3', 'vertex 999999999999')],
  ['cut short', edited(BINARY, 'vertex 3', 'vertex 999999999999')],
  ['more than 64 elements', edited(BINARY, 'element', `${'element face 0\n'.repeat(64)}element`)],
  [
    'cut short',
    join(ply(BINARY, [['vertex', `${XYZ} list:u32:f64`, [[0, 0, 0, []]]]]).subarray(0, -4), Buffer.alloc(4, 255)),
  ],
])('refused: %s (%#)', (cause, bytes) => expectRefusal(file('a.ply', bytes), cause));
