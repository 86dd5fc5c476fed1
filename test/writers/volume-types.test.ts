import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { validateFile } from '../../src/formats/nvdb/validate';
import { GET_SCALAR } from '../../src/formats/nvdb/binary';
import { halfOf } from '../../src/formats/vdb/write/records';
import { packedLeaves } from '../../src/formats/vdb/write/packed-leaves';
import { vdbTypeOf } from '../../src/formats/vdb/write/types';
import { volumeNodes } from '../../src/formats/volume/nodes/volume-nodes';
import { valuesOf } from '../../src/formats/volume/volumes';
import { channelSchema, exactSchema, ownSchema } from '../../src/model/channel';
import { homogeneous, indicesToWorld } from '../../src/model/placement';
import { useEngine } from '../engine/support';
import { collect, failures, openBytes, temporaryFile } from '../nvdb/support';
import { hasPeers } from '../support/peers';
import { openvdb } from '../volumes/openvdb';
import { seeded } from '../support/random';
import { offsetsIn } from '../support/reference';
import { accessorOf } from '../values/support';
import { contentOf, gridOfEntries } from './volume-support';

const engine = useEngine();
const random = seeded(12);
const hasTools = !spawnSync('nanovdb_convert', ['--version']).error;

const entry = (kind, span, ...ijk) => ({ kind, span, ijk });
/** Each kind at every level, beside active voxels and in leaves and nodes that hold nothing else. */
const PLACES = [
  ...offsetsIn([-2, 0, 5], [1, 2, 8]).map((ijk) => entry('active', 1, ...ijk)),
  ...[entry('active', 8, 16, 0, 0), entry('active', 8, 16, 0, 8), entry('active', 8, 256, 8, 0)],
  ...[entry('active', 128, 0, 128, 0), entry('active', 4096, 0, 8192, 0), entry('active', 4096, 0, 8192, 4096)],
  ...[entry('inside', 1, 3, 3, 3), entry('inside', 1, 40, 1, 1), entry('inside', 8, 24, 0, 0)],
  ...[entry('inside', 128, 0, 256, 0), entry('inside', 4096, -8192, 0, 0)],
  ...[entry('inactive', 1, 3, 3, 4), entry('inactive', 1, -3, 3, 4), entry('inactive', 1, 48, 0, 0)],
  ...[entry('inactive', 8, 32, 0, 0), entry('inactive', 8, 384, 0, 0), entry('inactive', 128, 4096, 0, 128)],
  entry('inactive', 4096, 0, -8192, 0),
];

const words = (Type, numbers) => [...new Uint32Array(Type.from(numbers).buffer)];
const eighths = () => random.int(40, 2000) / 8;
const plain = (given, make) => ({ schemas: [ownSchema(given)], make: () => [given.background.map(make)] });

function wide(stored, Type, background, make) {
  const rounded = (numbers) => numbers.map((number) => Math.fround(Number(number)));
  const own = ownSchema({ stored, components: background.length, background: rounded(background) });
  const row = (numbers) => [rounded(numbers), words(Type, numbers)];
  return { schemas: [own, exactSchema(own, words(Type, background))], make: () => row(background.map(make)) };
}

const real = () => 5 + random() * Math.PI;
const whole = (most) => () => random.int(5, most);
// The type in a .nvdb and in a .vdb, then the grid.
const TYPES = {
  float: ['Float', 'float', plain({ background: [3] }, eighths)],
  half: ['Float', 'half', plain({ background: [3], stored: 'half' }, eighths)],
  double: ['Double', 'double', wide('double', Float64Array, [0.3], real)],
  int16: ['Int16', 'int32', plain({ type: 'i32', stored: 'int16', background: [3] }, () => -random.int(5, 32768))],
  int32: ['Int32', 'int32', plain({ type: 'i32', background: [-3] }, whole(2 ** 31 - 1))],
  uint32: ['UInt32', 'int64', plain({ type: 'u32', background: [3] }, whole(2 ** 32 - 1))],
  uint8: ['UInt8', 'int32', plain({ type: 'u32', stored: 'uint8', background: [3] }, whole(255))],
  int64: [
    'Int64',
    'int64',
    wide('int64', BigInt64Array, [2n ** 40n + 1n], () => -(2n ** 60n) + BigInt(random.int(1, 99))),
  ],
  vec3f: ['Vec3f', 'vec3s', plain({ components: 3, background: [1, 2, 3] }, eighths)],
  vec3d: ['Vec3d', 'vec3d', wide('double', Float64Array, [0.1, 0.2, 0.3], real)],
  vec3i: ['Vec3d', 'vec3i', plain({ type: 'i32', components: 3, background: [1, 2, 3] }, whole(2 ** 31 - 1))],
  vec4f: ['Vec4f', 'float float float float', plain({ components: 4, background: [1, 2, 3, 4] }, eighths)],
  vec4d: ['Vec4d', 'double double double double', wide('double', Float64Array, [0.1, 0.2, 0.3, 0.4], real)],
  rgba8: [
    'RGBA8',
    'vec3s float',
    plain({ name: 'color', type: 'rgba8', background: [0x80402010] }, whole(2 ** 32 - 1)),
  ],
  bool: ['Boolean', 'bool', plain({ type: 'u32', stored: 'bool', background: [0] }, () => random.int(0, 1))],
  mask: ['Mask', 'mask', { schemas: [], make: () => [] }],
};

function gridOfType(name, parts) {
  const [, , { schemas, make }] = TYPES[name];
  const places = PLACES.filter(
    ({ kind }) =>
      kind === 'active' || (kind === 'inside' ? ['float', 'half', 'double'].includes(name) : name !== 'mask'),
  );
  const entries = places.map((place) => ({
    ...place,
    values: name === 'bool' && place.kind !== 'active' ? [[1]] : make(),
  }));
  const metadata = name === 'mask' ? { voxleaf_container: 'mask' } : {};
  return gridOfEntries(engine.gpu, entries, schemas, { metadata, ...parts });
}

async function written(grid, options) {
  using file = await engine.prepareFile({ name: 'field', grid }, options);
  return { ...file, grids: file.gridTypes, bytes: await collect(file.stream()) };
}

async function reopened(bytes, format) {
  using grids = await engine.loadGrids({ name: `in.${format}`, bytes });
  return await contentOf(engine.gpu, grids[0].grid);
}

describe.each(Object.keys(TYPES))('a %s grid with tiles and inactive values', (name) => {
  const types = { nvdb: TYPES[name][0], vdb: TYPES[name][1] };

  test.each(['nvdb', 'vdb'])('comes back whole from a .%s', async (format) => {
    using grid = await gridOfType(name);
    const { bytes, grids, losses } = await written(grid, { format });
    expect([grids.map(({ type }) => type), losses]).toEqual([types[format].split(' '), []]);
    const content = await contentOf(engine.gpu, grid);
    expect(await reopened(bytes, format)).toEqual(content);
    if (format === 'nvdb') expect(failures(await validateFile(await openBytes(bytes)))).toEqual([]);

    // nanovdb_convert has no vec3d.
    if (!hasTools || !['float', 'double', 'int32', 'int64', 'vec3f'].includes(name)) return;
    const other = format === 'vdb' ? 'nvdb' : 'vdb';
    using file = temporaryFile(`out.${format}`, bytes);
    const { status, stderr } = spawnSync('nanovdb_convert', ['-f', file.path, `${file.path}.${other}`], {
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    expect(await reopened(readFileSync(`${file.path}.${other}`), other)).toEqual(content);
  });
});

test.each(['float', 'vec3d'])('the GPU packs the leaves of a %s grid, from any byte on', async (name) => {
  const { schemas, make } = TYPES[name][2];
  const voxels = offsetsIn([-9, 0, 0], [20, 9, 2]).filter(() => random() < 0.3);
  const entries = voxels.map((ijk) => ({ ...entry('active', 1, ...ijk), values: make() }));
  const inside = name === 'float' ? [entry('inside', 1, voxels[0][0], voxels[0][1], 7)] : [];
  using grid = await gridOfEntries(engine.gpu, [...entries, ...inside], schemas, { metadata: {} });
  const { bytes } = await written(grid, { format: 'vdb' });
  expect(await reopened(bytes, 'vdb')).toEqual(await contentOf(engine.gpu, grid));

  const volume = valuesOf(grid, grid.own);
  const type = vdbTypeOf(volume);
  using owned = new DisposableStack();
  const nodes = await volumeNodes(engine.gpu, grid, volume, type.scalar, owned);
  const leaves = packedLeaves(engine.gpu, { nodes, type });
  const pieces = [];
  for (let at = 0; at < leaves.size; at += 333) pieces.push(await leaves.read(at, Math.min(333, leaves.size - at)));
  expect(Buffer.concat(pieces).equals(bytes.subarray(-leaves.size))).toBe(true);
});

test('statistics weigh each active tile by its voxels, and leave out what is inactive', async () => {
  const entries = [
    { ...entry('active', 1, 0, 0, 0), values: [[1]] },
    { ...entry('active', 8, 8, 0, 0), values: [[514]] },
    { ...entry('active', 128, 128, 0, 0), values: [[-2]] },
    { ...entry('active', 4096, 4096, 0, 0), values: [[7]] },
    { ...entry('inactive', 8, 16, 0, 0), values: [[9999]] },
  ];
  using grid = await gridOfEntries(engine.gpu, entries, [ownSchema({})]);
  const [image] = (await openBytes((await written(grid, {})).bytes)).grids;
  const { stats, header } = await accessorOf(await image.read(0, image.size));
  const near = (value) => expect.closeTo(value, 3);
  expect(stats.get('lower 0,0,0')).toMatchObject({ min: 1, max: 514, mean: near(513) });
  expect(stats.get('upper 0,0,0')).toMatchObject({
    min: -2,
    max: 514,
    mean: near((513 ** 2 - 2 ** 22) / (513 + 2 ** 21)),
  });
  expect(stats.get('root')).toMatchObject({ min: -2, max: 514, mean: near(7) });
  expect(header).toMatchObject({ voxels: 513 + 2 ** 21 + 2 ** 36, indexBounds: { max: [8191, 4095, 4095] } });
});

test('a value that a step changed takes the place of its 64-bit original', async () => {
  const { schemas } = TYPES.double[2];
  const entries = [Math.fround(0.1), 2.5].map((value, z) => ({
    ...entry('active', 1, 0, 0, z),
    values: [[value], words(Float64Array, [0.1])],
  }));
  using grid = await gridOfEntries(engine.gpu, entries, schemas);
  const { bytes } = await written(grid, { format: 'vdb' });
  expect([bytes.readDoubleLE(bytes.length - 16), bytes.readDoubleLE(bytes.length - 8)]).toEqual([0.1, 2.5]);
});

test.each([{ format: 'nvdb' }, { format: 'vdb' }, { type: 'mask' }])(
  'with %j a shear is in the transform',
  async (options) => {
    const placement = { matrix: [1, 0.5, 0, 0, 0, -2, 0.25, 1, 0], translation: [10, 20, 30] };
    using grid = await gridOfType('float', { placement });
    const { bytes } = await written(grid, options);
    using grids = await engine.loadGrids({ name: `in.${options.format ?? 'nvdb'}`, bytes });
    expect(homogeneous(indicesToWorld(grids[0].grid))).toEqual(
      homogeneous(indicesToWorld(grid)).map((n) => expect.closeTo(n, 13)),
    );
    if (options.format !== 'vdb') expect(failures(await validateFile(await openBytes(bytes)))).toEqual([]);
  },
);

test('an index grid numbers each voxel of a tile, and says what it leaves out', async () => {
  const entries = [entry('active', 1, 0, 0, 0), entry('active', 8, 8, 0, 0)].map((place) => ({
    ...place,
    values: [[1], [2]],
  }));
  const schemas = [ownSchema({}), channelSchema({ name: 'heat', type: 'f32' })];
  using grid = await gridOfEntries(engine.gpu, entries, schemas, { metadata: { author: 'Ada' } });
  const { bytes, losses } = await written(grid, { type: 'index' });
  expect((await openBytes(bytes)).grids[0].header).toMatchObject({ type: 'OnIndex', voxels: 513, leaves: 2 });
  expect(losses).toEqual(['field: This file leaves out its values, channels (heat) and metadata (author).']);
  expect((await written(grid, { format: 'vdb' })).grids.map(({ name }) => name)).toEqual(['field', 'heat']);
  const arrays = (await openBytes((await written(grid, {})).bytes)).grids[0].header.blind;
  expect(arrays.map(({ name }) => name)).toEqual(['value', 'heat', 'voxleaf_metadata']);
});

describe.skipIf(!hasPeers)('a type that OpenVDB lacks', () => {
  const VALUES = `
grids = vdb.readAll(sys.argv[1])[0]
print(json.dumps({grid.name: grid.getConstAccessor().getValue((0, 0, 0)) for grid in grids}))`;
  async function single(name, value) {
    using grid = await gridOfEntries(
      engine.gpu,
      [{ ...entry('active', 1, 0, 0, 0), values: [value] }],
      TYPES[name][2].schemas,
    );
    return temporaryFile('out.vdb', (await written(grid, { format: 'vdb' })).bytes);
  }

  test.each([
    ['vec4f', [5, 6, 7, 8], { 'field.0': 5, 'field.1': 6, 'field.2': 7, 'field.3': 8 }],
    ['rgba8', [0x330000ff], { field: [1, 0, 0], 'field.alpha': Math.fround(0.2) }],
  ])('such as %s is several grids in a .vdb', async (name, value, expected) => {
    using file = await single(name, value);
    expect(openvdb(VALUES, file.path)).toEqual(expected);
  });

  test.each([
    ['setValueOff((1, 1, 1), -3)', ['field']],
    ['setValueOn((1, 1, 1), 9)', ['field.0', 'field.1', 'field.2', 'field.3']],
  ])('opens as one again only while they have the same voxels: %s', async (change, names) => {
    using file = await single('vec4f', [5, 6, 7, 8]);
    openvdb(
      `grids = vdb.readAll(sys.argv[1])[0]\ngrids[2].getAccessor().${change}\nvdb.write(sys.argv[1], grids)`,
      file.path,
    );
    using grids = await engine.loadGrids(file.path);
    expect(grids.map(({ name }) => name)).toEqual(names);
    const { origin, voxelSize } = grids[0].grid.lattice;
    const place = origin.map((start, axis) => start + voxelSize[axis]);
    const found = await engine.sample(grids[0].grid, place, { interpolation: 'nearest' });
    if (names.length === 1) expect([...found]).toEqual([1, 2, -3, 4]);
  });
});

test('every half comes back, and the float midway to the next goes to the even one', () => {
  const valueOf = (half) => GET_SCALAR.f16(new DataView(Uint16Array.of(half).buffer), 0);
  const rounded = (value) => halfOf(words(Float32Array, [value])[0]);
  for (let half = 0; half < 0x7bff; half++) {
    const found = [valueOf(half), -valueOf(half), (valueOf(half) + valueOf(half + 1)) / 2].map(rounded);
    if (`${found}` !== `${[half, half | 0x8000, half + (half & 1)]}`) expect.fail(`${half} gives ${found}`);
  }
  expect([65519, 65520, Infinity, NaN].map(rounded)).toEqual([0x7bff, 0x7c00, 0x7c00, 0x7e00]);
});

describe('quantising', () => {
  const entries = offsetsIn([0, 0, 0], [15, 7, 6]).map((ijk) => ({
    ...entry('active', 1, ...ijk),
    values: [[ijk[0] < 8 ? random() : 0.5]],
  }));
  const tile = { ...entry('active', 8, 64, 0, 0), values: [[0.123]] };
  const fog = () => gridOfEntries(engine.gpu, [...entries, tile], [ownSchema({ semantic: 'fog' })], { metadata: {} });

  test.each([
    ['nvdb', 'fp4', 'Fp4', 0.5 / 15],
    ['nvdb', 'fp8', 'Fp8', 0.5 / 255],
    ['nvdb', 'fp16', 'Fp16', 0.51 / 65535],
    ['nvdb', 'fpn', 'FpN', 0.01],
    ['vdb', 'fp16', 'float as halves', 2 ** -12],
  ])('a .%s as %s is a %s grid within %d', async (format, quantise, type, tolerance) => {
    using grid = await fog();
    const { bytes, grids } = await written(grid, { format, quantise });
    expect(grids[0].type).toBe(type);
    using file = temporaryFile(`out.${format}`, bytes);
    const converted = `${file.path}.${format === 'vdb' ? 'nvdb' : 'vdb'}`;
    if (hasTools) expect(spawnSync('nanovdb_convert', ['-f', file.path, converted]).status).toBe(0);
    const exact = await engine.readChannel(grid, 'value');
    for (const path of hasTools ? [file.path, converted] : [file.path]) {
      using opened = await engine.loadGrids(path);
      const errors = (await engine.readChannel(opened[0].grid, 'value')).map((value, at) =>
        Math.abs(value - exact[at]),
      );
      expect([opened[0].grid.voxelCount, opened[0].grid.inactive]).toEqual([entries.length + 512, []]);
      expect(Math.max(...errors)).toBeLessThanOrEqual(tolerance);
      expect(Math.max(...errors)).toBeGreaterThan(0);
    }
    if (format === 'nvdb') expect(failures(await validateFile(await openBytes(bytes)))).toEqual([]);
  });

  test('FpN gives each leaf only the bits that it needs', async () => {
    using grid = await fog();
    const sizes = [(await written(grid, { quantise: 'fp8' })).size, (await written(grid, { quantise: 'fpn' })).size];
    expect(sizes[0] - sizes[1]).toBe(512 - 64);
  });

  test('what cannot be quantised is said', async () => {
    using grid = await gridOfType('int32');
    expect((await written(grid, { quantise: 'fp8' })).notices).toEqual([
      expect.stringContaining('Nothing was quantised'),
    ]);
    await expect(written(grid, { format: 'vdb', quantise: 'fp8' })).rejects.toThrow('fp8 needs a .nvdb file');
  });
});
