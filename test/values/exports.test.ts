import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { importFiles } from '../../src/engine/import';
import { openInput } from '../../src/engine/open';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { writeLas } from '../../src/formats/las/write';
import { findMetadata } from '../../src/formats/nvdb/blind-channels';
import { validateFile } from '../../src/formats/nvdb/validate';
import { readVdb } from '../../src/formats/vdb/read';
import { blob, CUBE_OBJ, plyOf, projectOf, sized } from '../engine/support';
import { collect, failures, openBytes, sourceOf, temporaryFile, worldVoxelsOf } from '../nvdb/support';
import { meaningOf, rowsOf } from '../support/channels';
import { hasOpenVdb, python } from '../support/openvdb';
import { useExports, withSteps } from './exporting';
import { accessorOf } from './support';

const { engine, exported, spyOnReads } = useExports();
const CRS = {
  epsg: 32610,
  name: 'WGS 84 / UTM zone 10N',
  wkt: 'PROJCS["WGS 84 / UTM zone 10N",AUTHORITY["EPSG","32610"]]',
};
const SHIFT = [300106, 4851106, 406];

/** A LAS file in UTM. At half a metre, its indices pass 2^20 along y but not along x. */
async function survey() {
  const { points } = await openInput({ name: 'scan.ply', bytes: plyOf(blob(1500, [300100, 4851100, 400])) });
  const bytes = await collect(writeLas({ ...points, info: { ...points.info, crs: CRS } }));
  return opened('scan.las', bytes, { resolution: sized(0.5) });
}

const opened = (name, bytes, settings) => importFiles(EMPTY_RECIPE, [{ name, bytes }], { settings });
const cube = (mode) => opened('cube.obj', Buffer.from(CUBE_OBJ), { resolution: sized(0.25), mode });

async function contentOf({ recipe, files }) {
  await using evaluator = new Evaluator(engine);
  using evaluation = await evaluator.evaluate(recipe, files, { channels: 'all' });
  const [{ grid }] = evaluation.grids;
  const { up, sources } = evaluation;
  return {
    lattice: grid.lattice,
    bounds: grid.worldBounds,
    rows: await rowsOf(engine.gpu, grid),
    up,
    crs: sources[0].crs,
  };
}

const pick = (rows, ...names) => rows.map((row) => names.map((name) => row[name])).join(' ');
const gridsOf = async (bytes) => (await openBytes(bytes)).grids;
const summary = ({ header: { name, type, gridClass } }) => [name, type, gridClass];

describe('survey coordinates', () => {
  test.each([
    ['nvdb', { preset: 'renderer' }, SHIFT, ['color']],
    ['nvdb', { preset: 'channels', codec: 'zip' }, SHIFT, ['color', 'count', 'class', 'intensity']],
    ['nvdb', { preset: 'fvdb', checksum: 'full' }, SHIFT, ['color', 'count', 'class', 'intensity']],
    ['nvdb', { type: 'rgba8' }, [0, 0, 0], ['color']],
    ['vdb', {}, SHIFT, ['color']],
    ['vdb', { preset: 'renderer', up: 'y' }, [SHIFT[0], SHIFT[2], -SHIFT[1]], ['color']],
  ])('a .%s with %j opens again where it was, with its coordinate system', async (format, settings, shift, kept) => {
    const project = await survey();
    const { bytes, originShift } = await exported(project, { format, ...settings });
    expect(originShift).toEqual(shift);
    const [before, after] = [await contentOf(project), await contentOf(await opened(`out.${format}`, bytes))];
    expect(after).toMatchObject({ lattice: before.lattice, up: 'z', crs: CRS });
    expect(pick(after.rows, 'voxel', ...kept)).toBe(pick(before.rows, 'voxel', ...kept));
    if (format === 'nvdb') expect(failures(await validateFile(await openBytes(bytes)))).toEqual([]);
  });

  test.each(['renderer', 'fvdb', 'channels'])('the %s preset has only small numbers', async (preset) => {
    const [{ header }] = await gridsOf((await exported(await survey(), { preset })).bytes);
    const { min, max } = header.indexBounds;
    expect(Math.max(...[...min, ...max, ...header.map].map(Math.abs))).toBeLessThan(2100);
  });

  test('a GLB opens again where it was', async () => {
    const project = await survey();
    const { bytes, originShift } = await exported(project, { format: 'glb' });
    expect(originShift).toEqual([SHIFT[0], SHIFT[2], -SHIFT[1]]);
    expect(bytes.includes('"crs":"EPSG:32610"')).toBe(true);
    using mesh = await engine.loadMesh({ name: 'out.glb', bytes });
    expect(mesh.bounds).toEqual((await contentOf(project)).bounds);
  });

  test('data near the origin stays where it is, and records only its density scale', async () => {
    const { bytes, originShift } = await exported(await projectOf(blob(50, [900, 0, 0])), { preset: 'renderer' });
    const [density, color] = await gridsOf(bytes);
    expect([originShift, await findMetadata(density, density.header), color.header.blind]).toEqual([
      [0, 0, 0],
      { density_full_count: 1 },
      [],
    ]);
  });
});

describe('presets', () => {
  const coloured = [
    [0, 0, 0, 255, 0, 51, 2],
    [0, 0, 0, 255, 0, 51, 2],
    [0, 0, 1, 0, 102, 0, 6],
  ];
  const pair = () =>
    importFiles(
      EMPTY_RECIPE,
      [coloured, [[5, 5, 5]]].map((rows, index) => ({ name: `${'ab'[index]}.ply`, bytes: plyOf(rows) })),
      { separate: true, settings: { resolution: sized(1) } },
    );
  const numbers = async (Type, grid, offset, count) => [
    ...new Type(new Uint8Array(await grid.read(offset, count * Type.BYTES_PER_ELEMENT)).buffer),
  ];
  const [fifth, twoFifths] = [0.2, 0.4].map(Math.fround);

  test('renderer leads with a fog volume named density', async () => {
    const { bytes, size } = await exported(await pair(), { preset: 'renderer' });
    expect((await gridsOf(bytes)).map(summary)).toEqual([
      ['density', 'Float', 'FogVolume'],
      ['color', 'Vec3f', 'Unknown'],
      ['density_2', 'Float', 'FogVolume'],
    ]);
    expect(size).toBe(bytes.length);
  });

  test('fvdb has one block a grid, with rows of one width and no background', async () => {
    const { bytes, notices } = await exported(await pair(), { preset: 'fvdb' });
    expect(notices).toEqual(["The tensor's columns are count, color.0, color.1, color.2, class."]);
    const tensors = [
      [2, 1, 0, fifth, 2, 1, 0, twoFifths, 0, 6],
      [1, 0, 0, 0, 0],
    ];
    for (const [index, grid] of (await gridsOf(bytes)).entries()) {
      const { blind, voxels } = grid.header;
      expect([...summary(grid), blind.map(({ name }) => name)]).toEqual([
        'ab'[index],
        'OnIndex',
        'TensorGrid',
        ['fvdb_jdatafloat32'],
      ]);
      expect(await numbers(BigInt64Array, grid, blind[0].offset, 3)).toEqual([2, voxels, 5].map(BigInt));
      expect(await numbers(Float32Array, grid, blind[0].offset + 24, voxels * 5)).toEqual(tensors[index]);
    }
  });

  test('channels has an array a channel, background first', async () => {
    const [grid] = await gridsOf((await exported(await pair(), { preset: 'channels' })).bytes);
    const arrays = [];
    for (const { name, dataClass, dataType, offset, valueCount, valueSize } of grid.header.blind.slice(0, -1)) {
      const Type = dataType === 'UInt32' ? Uint32Array : Float32Array;
      arrays.push([name, dataClass, dataType, await numbers(Type, grid, offset, (valueCount * valueSize) / 4)]);
    }
    expect(grid.header.blind.at(-1).name).toBe('voxleaf_metadata');
    expect(arrays).toEqual([
      ['count', 'ChannelArray', 'UInt32', [0, 2, 1]],
      ['color', 'ChannelArray', 'Vec3f', [0, 0, 0, 1, 0, fifth, 0, twoFifths, 0]],
      ['class', 'ChannelArray', 'UInt32', [0, 2, 6]],
    ]);
  });

  test.each([{ preset: 'renderer' }, { preset: 'fvdb' }, { preset: 'channels' }, { format: 'vdb' }])(
    'with %j, a grid that the steps emptied opens again',
    async (settings) => {
      const { bytes } = await exported(withSteps(await projectOf(coloured), ['erode:-1,1']), settings);
      expect((await contentOf(await opened('empty', bytes))).rows).toEqual([]);
    },
  );

  test('a level set opens again as one from its channels', async () => {
    const { bytes } = await exported(await cube('sdf'), { preset: 'channels' });
    using grids = await engine.loadGrids({ name: 'cube.nvdb', bytes });
    expect(meaningOf(grids[0].grid)).toEqual({ semantic: 'distance', background: 0.75 });
  });

  test('a coloured level set in a .vdb opens again as one, to the same distances', async () => {
    const painted = CUBE_OBJ.replace(/^v .*/gm, '$& 1 0 0');
    const source = await opened('cube.obj', Buffer.from(painted), { resolution: sized(0.25), mode: 'sdf' });
    const { bytes } = await exported(source, { format: 'vdb' });
    const reopened = await opened('cube.vdb', bytes);
    expect(reopened.recipe.grids).toHaveLength(1);
    using grids = await engine.loadGrids({ name: 'cube.vdb', bytes });
    expect(grids.map(({ name }) => name)).toEqual(['surface', 'color']);
    expect((await exported(reopened, { format: 'vdb' })).bytes.subarray(200).equals(bytes.subarray(200))).toBe(true);
  });

  test.each([
    ['sdf', [], { type: 'color' }, '"cube" has no colours'],
    ['surface', [], { type: 'udf' }, '"cube" holds no distances'],
    ['udf', [], { type: 'sdf' }, '"cube" is not a level set'],
    ['surface', [], { format: 'vdb', preset: 'fvdb' }, 'only a .nvdb file'],
    ['surface', [], { format: 'vdb', type: 'rgba8' }, 'density, color, udf or sdf'],
  ])('a mesh as %s with steps %j is refused as %j', async (mode, steps, settings, cause) => {
    await expect(exported(withSteps(await cube(mode), steps), settings)).rejects.toThrow(cause);
  });
});

describe('sizes beforehand', () => {
  test('a mesh is counted only when its size is asked for', async () => {
    using cloud = await engine.loadPoints({ name: 'scan.ply', bytes: plyOf(blob(20)) });
    using grid = await engine.voxelize(cloud, { voxelSize: 1 });
    const reads = spyOnReads();
    using file = await engine.prepareFile({ grid, cloud }, { format: 'glb' });
    expect(reads).not.toHaveBeenCalled();
    await file.estimateSize();
    expect(reads).toHaveBeenCalled();
  });

  test.each([
    { format: 'las' },
    { format: 'ply' },
    { format: 'las', points: 'centres' },
    { format: 'ply', points: 'centres' },
  ])('%j has its exact size', async (settings) => {
    const project = withSteps(await survey(), ['drop-classes:6', 'remove-islands:3,6']);
    const { bytes, size } = await exported(project, settings);
    expect(size).toBe(bytes.length);
  });

  test.each([
    [{ format: 'glb' }, 500],
    [{ format: 'vdb' }, 1000],
  ])('%j is within %d bytes', async (settings, slack) => {
    const project = withSteps(await survey(), ['drop-classes:6', 'remove-islands:3,6']);
    const { bytes, size, estimatedSize } = await exported(project, settings);
    expect(size).toBeUndefined();
    expect(Math.abs(estimatedSize - bytes.length)).toBeLessThanOrEqual(slack);
  });

  test('a point grid tells how far its encoding moves a point', async () => {
    const errors = [];
    for (const encoding of ['auto', 'voxel8', 'id'])
      errors.push((await exported(await projectOf(blob(20)), { type: 'points', encoding })).quantisationError);
    expect(errors).toEqual([0, expect.closeTo(1 / 255, 9), undefined]);
  });
});

describe.skipIf(spawnSync('nanovdb_validate', ['--version']).error)("NanoVDB's own tools", () => {
  function run(command, ...args) {
    const { status, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8' });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  test.each([
    ['density', survey, { preset: 'renderer' }],
    ['cube', () => cube('sdf'), { type: 'sdf', codec: 'zip' }],
  ])('validate %s, and convert it to the .vdb that Voxleaf writes', async (name, project, settings) => {
    using file = temporaryFile('out.nvdb', (await exported(await project(), settings)).bytes);
    expect(run('nanovdb_validate', '-v', file.path)).toContain(`"${name}": passed`);
    const converted = `${file.path}.vdb`;
    run('nanovdb_convert', '-f', file.path, converted);
    const theirs = await readVdb(sourceOf(readFileSync(converted)), converted);
    const { bytes, originShift } = await exported(await project(), { ...settings, format: 'vdb' });
    const unshifted = (grid) => ({ ...grid, origin: grid.origin.map((at, axis) => at - originShift[axis]) });
    const ours = (await readVdb(sourceOf(bytes), 'out.vdb')).map(unshifted);
    const text = (grid) => JSON.stringify([grid.name, grid.volumeClass, grid.channels[0].rest[0], worldVoxelsOf(grid)]);
    expect(theirs.map(text).join() === ours.map(text).join()).toBe(true);
  });
});

describe.skipIf(!hasOpenVdb)('OpenVDB', () => {
  const script = `
print(json.dumps({grid.name: dict(
    metadata=grid.metadata, voxels=grid.activeVoxelCount(),
    probes=[grid.getConstAccessor().probeValue(grid.transform.worldToIndexCellCentered(tuple(at))) for at in json.loads(sys.argv[2])],
) for grid in vdb.readAll(sys.argv[1])[0]}))`;

  function probed(bytes, places) {
    using file = temporaryFile('out.vdb', bytes);
    return JSON.parse(python(script, file.path, JSON.stringify(places)));
  }

  test('finds each density and colour of a survey at its shifted, turned place', async () => {
    const project = await survey();
    const { lattice, rows } = await contentOf(project);
    const { bytes, originShift } = await exported(project, { format: 'vdb', preset: 'renderer', up: 'y' });
    const local = ({ voxel }) => voxel.map((index, axis) => lattice.origin[axis] + index * 0.5 - SHIFT[axis]);
    const { density, color } = probed(
      bytes,
      rows.map(local).map(([x, y, z]) => [x, z, -y]),
    );

    const plain = async (type) => {
      const [grid] = await gridsOf((await exported(project, { type })).bytes);
      const { valueAt } = await accessorOf(await grid.read(0, grid.size));
      return rows.map(({ voxel }) => [valueAt(voxel), true]);
    };
    expect([density.probes, color.probes]).toEqual([await plain('density'), await plain('color')]);
    expect([density.voxels, color.voxels]).toEqual([rows.length, rows.length]);
    expect(density.metadata).toMatchObject({
      class: 'fog volume',
      origin_shift: originShift,
      crs: 'EPSG:32610',
      up_axis: 'y',
    });
  });

  const across = [4.75, 8.25, 9.25, 9.5, 12].map((x) => [x, 4.75, 4.75]);

  test('takes a level set as negative inside', async () => {
    const { surface } = probed((await exported(await cube('sdf'), { format: 'vdb' })).bytes, across);
    expect(surface.metadata.class).toBe('level set');
    expect(surface.probes.map(([value]) => value)).toEqual(
      [-0.75, -0.75, 0, 0.25, 0.75].map((at) => expect.closeTo(at, 3)),
    );
  });

  test('takes its density as active inside', async () => {
    const { density } = probed(
      (await exported(await cube('sdf'), { format: 'vdb', preset: 'renderer' })).bytes,
      across,
    );
    const rounded = density.probes.map(([value, isActive]) => [Number(value.toFixed(3)), isActive]);
    expect(rounded.join(' ')).toBe('1,true 1,true 0.5,true 0,true 0,false');
    expect(density.metadata.file_voxel_count).toBe(density.voxels);
  });
});
