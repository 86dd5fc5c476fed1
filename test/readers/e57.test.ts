import { expect, test } from 'vitest';
import { UNCOLORED } from '../../src/model/point-batch';
import { openInput } from '../../src/engine/open';
import { seeded } from '../support/random';
import { COLORS, expectRefusal, file, near, POINTS, read, widened } from './support';
import { e57, sealE57 } from './write';

const cartesian = (field) => ({ cartesianX: field, cartesianY: field, cartesianZ: field });
const colored = (field) => ({ colorRed: field, colorGreen: field, colorBlue: field });
const upTo = (maximum) => ({ minimum: 0, maximum });
const group = (name, values) =>
  `<${name} type="Structure">${Object.entries(values)
    .map(([key, value]) => `<${key} type="Float">${value || ''}</${key}>`)
    .join('')}</${name}>`;
const pose = (rotation, translation) =>
  `<pose type="Structure">${group('rotation', rotation)}${group('translation', translation)}</pose>`;
const readScans = (...scans) => read(file('a.e57', e57(scans)));
const PLAIN = { fields: cartesian('double'), rows: POINTS };

test.each(['single', 'double'])('%s floats', async (precision) => {
  const cloud = await readScans({ fields: cartesian(precision), rows: POINTS });
  expect(cloud).toMatchObject({
    points: POINTS,
    info: { format: 'E57, 1 scan', records: 3, up: 'z', hasColor: false },
  });
});

test.each([0, 1, 7, 8, 13, 24, 25, 26, 31, 32, 33, 45])(
  'scaled integers of %i bits, across packets and pages',
  async (bits) => {
    const random = seeded(bits);
    const [minimum, maximum] = [-1000, 2 ** bits - 1001];
    const raw = () => minimum + Math.floor(random() * 2 ** bits);
    const rows = [[minimum, maximum, maximum], ...Array.from({ length: 202 }, () => [raw(), raw(), raw()])];
    const cloud = await readScans({
      fields: cartesian({ minimum, maximum, scale: 0.001, offset: 50 }),
      rows,
      pieceBytes: 37,
    });
    expect(cloud.points).toEqual(rows.map((row) => row.map((value) => value * 0.001 + 50)));
  },
);

test('integers without limits take 64 bits', async () => {
  expect((await readScans({ fields: cartesian({}), rows: [[-5, 0, 2 ** 40 + 1]] })).points).toEqual([
    [-5, 0, 2 ** 40 + 1],
  ]);
});

test('several scans, each with its own pose and fields', async () => {
  const quarterTurn = pose({ w: Math.SQRT1_2, x: 0, y: 0, z: Math.SQRT1_2 }, { x: 500_000, y: 0, z: 1 });
  const cloud = await readScans(
    PLAIN,
    { ...PLAIN, rows: [] },
    {
      fields: { rowIndex: upTo(9), ...cartesian('single'), intensity: 'single' },
      rows: [[4, 1, 2, 3, 0.5]],
      xml: quarterTurn,
    },
    { ...PLAIN, rows: [[1, 2, 3]], xml: pose({ w: 0, x: 1, y: 0, z: 0 }, {}) },
  );
  expect(cloud.points).toEqual(near([...POINTS, [499_998, 1, 4], [1, -2, -3]]));
  expect(cloud.intensities).toEqual([0, 0, 0, 0.5, 0]);
});

test.each([[{ normalX: -0.6, normalY: 0, normalZ: 0.8 }], [{ normalX: -0.6 }]])(
  "normals turn with their scan's pose, and do not move with it: %o",
  async (wanted) => {
    const fields = { ...cartesian('double'), normalX: 'single', normalY: 'single', normalZ: 'single' };
    const xml = pose({ w: Math.SQRT1_2, x: 0, y: 0, z: Math.SQRT1_2 }, { x: 500, y: 0, z: 1 });
    const { points } = await openInput(file('a.e57', e57([{ fields, rows: [[1, 2, 3, 0, 0.6, 0.8]], xml }])));
    const normals = [];
    for await (const { columns } of points.batches({ columns: Object.keys(wanted) }))
      normals.push(columns.map(({ values }) => values[0]));
    expect(normals).toEqual(near([Object.values(wanted)], 6));
  },
);

test('spherical coordinates, of which invalid ones are skipped', async () => {
  const fields = {
    sphericalRange: 'double',
    sphericalAzimuth: 'double',
    sphericalElevation: 'double',
    sphericalInvalidState: upTo(2),
  };
  const rows = [
    [2, Math.PI / 2, Math.PI / 6, 0],
    [1, 0, 0, 1],
    [3, Math.PI, 0, 0],
    [1, 0, 0, 2],
  ];
  const cloud = await readScans({ fields, rows, xml: pose({ w: 1 }, { z: 10 }) });
  expect(cloud).toMatchObject({ points: near([[0, Math.sqrt(3), 11], null, [-3, 0, 10], null]), skipped: 2 });
});

test('flags mark coordinates, colours and intensities as invalid', async () => {
  const flags = { cartesianInvalidState: upTo(2), isColorInvalid: upTo(1), isIntensityInvalid: upTo(1) };
  const fields = { ...cartesian('single'), ...colored(upTo(255)), intensity: upTo(4095), ...flags };
  const rows = POINTS.map((point, i) => [
    ...point,
    ...COLORS[i],
    4000,
    Number(i === 0),
    Number(i === 1),
    Number(i === 2),
  ]);
  expect(await readScans({ fields, rows })).toMatchObject({
    points: POINTS.with(0, null),
    colors: widened(COLORS).with(1, UNCOLORED),
    intensities: [4000, 4000, NaN],
  });
});

test.each([
  ['the limits of the field', upTo(510), 2, ''],
  ['the limits of the scan', upTo(65535), 4, group('colorLimits', { colorRedMinimum: 0, colorRedMaximum: 1020 })],
  ['floats', 'single', 1 / 255, ''],
])('colours span %s', async (_, field, step, xml) => {
  const rows = POINTS.map((point, i) => [...point, ...COLORS[i].map((value) => value * step)]);
  expect((await readScans({ fields: { ...PLAIN.fields, ...colored(field) }, rows, xml })).colors).toEqual(
    widened(COLORS),
  );
});

test('no scans, and a coordinate system', async () => {
  const cloud = await read(
    file('a.e57', e57([], '<coordinateMetadata type="String"><![CDATA[EPSG:25832]]></coordinateMetadata>')),
  );
  expect(cloud).toMatchObject({ points: [], info: { records: 0, crs: { epsg: 25832, horizontalUnit: 'metre' } } });
});

test.each([
  ['cut short', e57([PLAIN]).subarray(0, -1)],
  ['checksum of the page at byte 0', e57([PLAIN]).fill(9, 100, 101)],
  ['version 2', sealE57(e57([PLAIN]).fill(2, 8, 9))],
  ['not well-formed XML', e57([PLAIN], '<open>')],
  ['a million tags', e57([], '<a/>'.repeat(1e6))],
  ['a scan of 4 points', e57([{ ...PLAIN, count: 4 }])],
  ['a scan of 1000000000000 points', e57([{ fields: cartesian(upTo(0)), rows: [], count: 1e12 }])],
  ['neither Cartesian nor spherical', e57([{ fields: { intensity: 'single' }, rows: [[1]] }])],
  ['"cartesianX" is not a number field', e57([{ fields: cartesian({ minimum: 1, maximum: 0 }), rows: [], count: 1 }])],
  ['point data is damaged', sealE57(e57([PLAIN]).fill(7, 80, 81))],
])('refused: %s', (cause, bytes) => expectRefusal(file('a.e57', bytes), cause));
