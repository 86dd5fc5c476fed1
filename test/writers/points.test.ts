import { describe, expect, test } from 'vitest';
import { openInput } from '../../src/engine/open';
import { writeLas } from '../../src/formats/las/write';
import { writePly } from '../../src/formats/ply/write';
import { collect } from '../nvdb/support';

const ARRAYS = { f32: Float32Array, f64: Float64Array, i32: Int32Array };

/** A point is `[x, y, z, red, green, blue, intensity, class]`. */
function batchOf(format, points, rest = {}) {
  const xyz = ARRAYS[format].from(points.flatMap((point) => point.slice(0, 3)));
  const kept = points.filter(([x]) => !Number.isNaN(x));
  const corner = (pick) => [0, 1, 2].map((axis) => pick(...kept.map((point) => point[axis])));
  const bits = (value) => new Uint32Array(Float32Array.of(value).buffer)[0];
  return {
    coordinates: { format, xyz, ...rest },
    records: points.length,
    skipped: points.length - kept.length,
    storedBounds: { min: corner(Math.min), max: corner(Math.max) },
    attributes: Uint32Array.from(
      points.flatMap(([, , , r, g, b, intensity = 0, kind]) => [r | (g << 16), b | (kind << 16), bits(intensity)]),
    ),
    mayBeEightBitColor: rest.eightBit,
  };
}

const sourceOf = (batches, info) => ({
  info: { name: 'cloud', hasColor: true, hasIntensity: true, hasClassification: true, notices: [], ...info },
  async *batches() {
    yield* batches;
  },
});

async function roundTrip(write, source) {
  const bytes = await collect(write(source));
  const { points: reopened } = await openInput({ name: 'out', bytes });
  const points = [];
  for await (const { coordinates, attributes, records } of reopened.batches()) {
    const { xyz, scale = [1, 1, 1], offset = [0, 0, 0] } = coordinates;
    for (let i = 0; i < records; i++) {
      const words = attributes?.slice(3 * i, 3 * i + 3);
      const [r, g, b, kind] = words ? new Uint16Array(words.buffer) : [];
      const position = [0, 1, 2].map((axis) => xyz[3 * i + axis] * scale[axis] + offset[axis]);
      points.push(words ? [...position, r, g, b, new Float32Array(words.buffer)[2], kind] : position);
    }
  }
  return { points, bytes, info: reopened.info };
}

const QUANTISED = { scale: [0.01, 0.01, 0.001], offset: [637000, 4851000, 0] };
const STORED = [
  [12345, -7, 2 ** 31 - 1, 257, 514, 65535, 900, 2],
  [-(2 ** 31), 8, 9, 0, 0, 0, 65535, 200],
];
const inWorld = (point) => point.map((value, i) => (i < 3 ? value * QUANTISED.scale[i] + QUANTISED.offset[i] : value));
const BARE = { hasColor: false, hasIntensity: false, hasClassification: false };

describe.each([
  ['LAS', writeLas],
  ['PLY', writePly],
])('%s', (_, write) => {
  test('integer coordinates and their attributes come back exactly', async () => {
    const source = sourceOf(STORED.map((point) => batchOf('i32', [point], QUANTISED)));
    expect((await roundTrip(write, source)).points).toEqual(STORED.map(inWorld));
  });

  test('skipped records are dropped, and 8-bit colour is widened', async () => {
    const batch = batchOf(
      'f64',
      [
        [1, 2, 3, 1, 2, 255, 7, 1],
        [NaN, 0, 0, 0, 0, 0, 0.5, 999],
      ],
      { eightBit: true },
    );
    expect((await roundTrip(write, sourceOf([batch]))).points).toEqual([[1, 2, 3, 257, 514, 65535, 7, 1]]);
  });

  test('a cloud of no points is a valid file', async () => {
    expect((await roundTrip(write, sourceOf([]))).points).toEqual([]);
  });
});

test.each(['f32', 'f64'])('PLY keeps %s coordinates bit for bit', async (format) => {
  const batch = batchOf(format, [[Math.PI, -1e-20, 4851000.123456789]]);
  const { points, bytes } = await roundTrip(
    writePly,
    sourceOf([batch], { ...BARE, crs: { epsg: 2992, wkt: 'A\nend_header\n' } }),
  );
  expect(points).toEqual([[...batch.coordinates.xyz]]);
  expect(bytes.toString('latin1')).toContain(
    `comment crs EPSG:2992\ncomment wkt A ? \nelement vertex 1\nproperty ${format === 'f32' ? 'float' : 'double'} x`,
  );
});

test('LAS fits mixed inputs at the finest decimal scale, and states their bounds', async () => {
  const batches = [batchOf('f64', [[637100.123456, 4851000.5, -3]]), batchOf('i32', [[1, 2, 3]], QUANTISED)];
  const { points, bytes } = await roundTrip(writeLas, sourceOf(batches, BARE));
  const expected = [[637100.123456, 4851000.5, -3], inWorld([1, 2, 3])];
  expect(points.map((point) => point.slice(0, 3))).toEqual(
    expected.map((point) => point.map((value) => expect.closeTo(value, 8))),
  );
  expect([131, 179, 187].map((at) => bytes.readDoubleLE(at))).toEqual([1e-7, points[0][0], points[1][0]]);
});

test.each([
  [
    [0, 0.5, 1],
    [0, 32768, 65535],
  ],
  [
    [-2048, 0, 2048],
    [0, 32768, 65535],
  ],
  [
    [0, 1, 1],
    [0, 1, 1],
  ],
])('LAS stores the intensities %j as %j', async (given, stored) => {
  const { points } = await roundTrip(
    writeLas,
    sourceOf([
      batchOf(
        'f32',
        given.map((value) => [0, 0, 0, 0, 0, 0, value, 0]),
      ),
    ]),
  );
  expect(points.map((point) => point[6])).toEqual(stored);
});

test.each([
  [{ wkt: 'PROJCS["Oregon",UNIT["foot",0.3048],AUTHORITY["EPSG","2992"]]' }, 7],
  [{ geoKeys: { directory: [1, 1, 0, 1, 3072, 0, 1, 2992], doubles: [1.5], text: 'Oregon|' } }, 2],
  [{ epsg: 2992 }, 2],
])('LAS carries the coordinate system %j in point format %i', async (crs, format) => {
  const { points, bytes, info } = await roundTrip(
    writeLas,
    sourceOf([batchOf('i32', [STORED[0]], QUANTISED)], { crs }),
  );
  expect([bytes[104], bytes[6]]).toEqual([format, crs.wkt ? 16 : 0]);
  expect(info.crs).toMatchObject(crs);
  expect(points).toEqual([inWorld(STORED[0])]);
});
