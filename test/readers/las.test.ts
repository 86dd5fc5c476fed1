import { describe, expect, test } from 'vitest';
import { COLORS, expectRefusal, file, pack, read, widened } from './support';
import { join, las, LAS_COLOR_AT, layeredLaz, laz } from './write';

const RECORDS = [
  { xyz: [2, -4, 8], intensity: 65535, classification: 2, rgb: [65535, 0, 256] },
  { xyz: [2 ** 31 - 1, -(2 ** 31), 0], intensity: 0, classification: 31, rgb: [1, 2, 3] },
  { xyz: [0, 0, -8], intensity: 300, classification: 6, rgb: [0, 0, 0] },
];
const WORLD = [
  [101, 199, 301],
  [2 ** 30 + 99.5, 200 - 2 ** 29, 300],
  [100, 200, 299],
];
const readLas = (records, options) => read(file('a.las', las(records, options)));

function patched(bytes, at, type, value) {
  pack(type, [[value]]).copy(bytes, at);
  return bytes;
}

const VERSIONS = [1, 1, 3, 5, 10].flatMap((last, minor) =>
  Array.from({ length: last + 1 }, (_, format) => ({ minor, format })),
);

test.each(VERSIONS)('LAS 1.$minor, point format $format, with and without extra bytes', async ({ minor, format }) => {
  for (const extraBytes of [0, 7]) {
    const records = [['LASF_Spec', 4, Buffer.alloc(192)]];
    const cloud = await readLas(RECORDS, { minor, format, extraBytes, records });
    const hasColor = format in LAS_COLOR_AT;
    expect(cloud.info).toMatchObject({
      format: `LAS 1.${minor}, point format ${format}`,
      records: 3,
      hasColor,
      up: 'z',
      notices: [],
    });
    expect(cloud).toMatchObject({ points: WORLD, intensities: [65535, 0, 300], classes: [2, 31, 6] });
    if (hasColor) expect(cloud.colors).toEqual(RECORDS.map(({ rgb }) => rgb));
  }
});

test.each([
  [0, 0, 0xe2],
  [2, 0, 2],
  [4, 6, 0xe2],
])('the class byte of LAS 1.%i, point format %i', async (minor, format, expected) => {
  expect((await readLas([{ xyz: [0, 0, 0], classification: 0xe2 }], { minor, format })).classes).toEqual([expected]);
});

test('tells 8-bit colour from 16-bit', async () => {
  const colored = (colors) =>
    readLas(
      colors.map((rgb) => ({ xyz: [0, 0, 0], rgb })),
      { format: 2 },
    );
  expect(await colored(COLORS)).toMatchObject({ colors: COLORS, eightBit: true });
  expect(await colored(widened(COLORS))).toMatchObject({ colors: widened(COLORS), eightBit: false });
});

test('a header that counts too few points is pointed out', async () => {
  expect(await readLas(RECORDS, { count: 0 })).toMatchObject({
    points: WORLD,
    info: { notices: [expect.stringMatching(/counts no points/)] },
  });
  expect((await readLas(RECORDS, { count: 2 })).info.notices).toEqual([expect.stringMatching(/room for 1 more/)]);
  expect(await readLas([])).toMatchObject({ points: [], info: { records: 0, notices: [] } });
});

test('the offset of waveforms counts only where the header says that they are in the file', async () => {
  const bytes = (encoding) => patched(las(RECORDS, { minor: 3, format: 4, encoding }), 227, 'u64', 235 + 57);
  expect((await read(file('a.las', bytes(4)))).points).toEqual(WORLD);
  await expectRefusal(file('a.las', bytes(2)), 'cut short');
});

describe('coordinate systems', () => {
  const geoKeys = (...keys) => ['LASF_Projection', 34735, pack('u16 u16 u16 u16', [[1, 1, 0, keys.length], ...keys])];
  const code = (key, value) => [key, 0, 1, value];
  const wkt = (text) => ['LASF_Projection', 2112, Buffer.from(`${text}\0`)];
  const GEOGRAPHIC = 'GEOGCS["NAD83",UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4269"]]';
  const PROJECTED = `PROJCS["Long Island (ftUS)",${GEOGRAPHIC},UNIT["Foot_US",0.304800609601219],AUTHORITY["EPSG","2263"]]`;
  const infoOf = async (options) => (await readLas([{ xyz: [0, 0, 0] }], { offset: [-73, 40, 0], ...options })).info;

  test('GeoTIFF keys', async () => {
    const keys = geoKeys(code(1024, 1), [1026, 34737, 7, 0], code(3072, 32617), code(3076, 9001), code(4099, 9002));
    const { crs, notices } = await infoOf({ records: [keys, ['LASF_Projection', 34737, Buffer.from('UTM 17|')]] });
    expect(crs).toMatchObject({
      name: 'UTM 17',
      epsg: 32617,
      horizontalUnit: 'metre',
      verticalUnit: 'foot',
      geoKeys: { text: 'UTM 17|' },
    });
    expect(notices).toEqual([expect.stringMatching(/metre.*foot/)]);
  });

  test('compound WKT in an extended record', async () => {
    const text = `COMPD_CS["Both",${PROJECTED},VERT_CS["NAVD88",UNIT["US survey foot",0.304800609601219]]]`;
    const { crs, notices } = await infoOf({ minor: 4, format: 6, encoding: 16, extended: [wkt(text)] });
    const unit = 'US survey foot';
    expect([crs, notices]).toEqual([
      { name: 'Both', epsg: 2263, wkt: text, horizontalUnit: unit, verticalUnit: unit },
      [],
    ]);
  });

  test('WKT 2', async () => {
    const text =
      'PROJCRS["UTM 32N",BASEGEOGCRS["ETRS89",ID["EPSG",4258]],AXIS["(E)",east,LENGTHUNIT["metre",1]],ID["EPSG",25832]]';
    expect((await infoOf({ records: [wkt(text)] })).crs).toMatchObject({
      name: 'UTM 32N',
      epsg: 25832,
      horizontalUnit: 'metre',
    });
  });

  test.each([
    [0, 32617],
    [16, 2263],
  ])('of two descriptions, global encoding %i picks EPSG:%i', async (encoding, epsg) => {
    expect((await infoOf({ minor: 4, encoding, records: [geoKeys(code(3072, 32617)), wkt(PROJECTED)] })).crs.epsg).toBe(
      epsg,
    );
  });

  test.each([[wkt(GEOGRAPHIC)], [geoKeys(code(1024, 2), code(2048, 4269))], [geoKeys(code(2048, 4269))]])(
    'degrees are pointed out (%#)',
    async (record) => {
      expect(await infoOf({ records: [record] })).toMatchObject({
        crs: { epsg: 4269, horizontalUnit: 'degree' },
        notices: [expect.stringMatching(/degrees/)],
      });
    },
  );
});

test.each([{ chunks: 'fixed' }, { chunks: 'variable' }, { streamed: true }])(
  'LAZ with a chunk table %o',
  async (options) => {
    const cloud = await read(file('a.laz', laz(RECORDS, options)));
    expect(cloud).toMatchObject({ points: WORLD, classes: [2, 31, 6], info: { format: 'LAZ 1.2, point format 0' } });
  },
);

test.each([
  [3, 0],
  [3, 2],
  [4, 0],
  [4, 1],
])('layered LAZ of version %i, on scanner channel %i', async (version, channel) => {
  const cloud = await read(file('a.laz', layeredLaz(RECORDS[0], version, channel)));
  expect(cloud).toMatchObject({ points: [WORLD[0]], colors: [RECORDS[0].rgb], classes: [2] });
});

test.each([
  ['cut short', las(RECORDS).subarray(0, -1)],
  ['its header', las(RECORDS).subarray(0, 100)],
  ['its 4 points', las(RECORDS, { minor: 4, count: 4, extended: [['other', 1, Buffer.alloc(99)]] })],
  ['its 1099511627776 points', patched(las(RECORDS, { minor: 4 }), 247, 'u64', 2 ** 40)],
  ['LAS 2.2', patched(las(RECORDS), 24, 'u8', 2)],
  ['point format 11', patched(las(RECORDS), 104, 'u8', 11)],
  ['records of 19 bytes', patched(las(RECORDS), 105, 'u16', 19)],
  ['unusable scale', las(RECORDS, { scale: [1, 0, 1] })],
  ['unusable scale', las(RECORDS, { offset: [0, NaN, 0] })],
  ['does not start as', join('<html>', las(RECORDS))],
  ['description is damaged', laz(RECORDS, { minor: 3, format: 4 })],
  ['version 1 of the LAZ coding', laz(RECORDS, { itemVersion: 1 })],
  ['chunk table is damaged', laz(RECORDS, { count: 4e9 })],
  ['did not finish', laz(RECORDS).fill(0, 321, 329)],
  ['cut short', laz(RECORDS).subarray(0, -20)],
])('refused: %s (%#)', (cause, bytes) => expectRefusal(file('a.las', bytes), cause));
