import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { importFiles } from '../../src/engine/import';
import { openInput } from '../../src/engine/open';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createLattice } from '../../src/model/lattice';
import { withPointChannels } from '../../src/ops/point-channels/from-points';
import { voxelizeStream } from '../../src/ops/points/stream';
import { commandLine, put, useFolder } from '../cli/support';
import { sized, useEngine } from '../engine/support';
import { seeded } from '../support/random';
import { groupsOf, lasWith, plyWith, rowsIn, XYZ } from './point-support';

const engine = useEngine();
const { voxleaf, attempt } = commandLine(engine);
const file = (bytes, name = 'scan.ply') => ({ name, bytes: Buffer.from(bytes) });

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => values[0] + sum(values.map((value) => value - values[0])) / values.length;
const REFERENCE = {
  mean,
  sum,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
  deviation: (values) => Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2))),
  mode: (values) =>
    [...groupsOf(values, (value) => value)].sort((a, b) => b[1].length - a[1].length || a[0] - b[0])[0][0],
};

describe('channels', () => {
  const random = seeded(7);
  const properties = { ...XYZ, height: 'float', time: 'double', segment: 'int', tree: 'uint' };
  const rows = Array.from({ length: 3000 }, (_, record) => ({
    x: record % 97 === 0 ? NaN : random() ** 3 * 9,
    y: random() * 4,
    z: random() * 2,
    height: record % 11 === 0 ? NaN : random.int(-9, 9) / 4,
    time: 3e8 + random.int(0, 2 ** 20) / 2 ** 16,
    segment: [-(2 ** 31), -1, 0, 2 ** 25, 2 ** 26, 2 ** 31 - 1][random.int(0, 5)],
    tree: 2 ** 32 - 1 - random.int(0, 3) * 2 ** 25,
  }));
  const voxelOf = ({ x, y, z }) => [x, y, z].map((value) => Math.floor(value + 0.5)).join();
  const names = [
    ...Object.keys(REFERENCE).map((reduction) => `height:${reduction}`),
    ...['time:deviation', 'z:mean', 'z:max', 'segment:mode', 'segment:min', 'tree:mode', 'tree:max'],
  ];
  async function valuesOf(grid) {
    const values = {};
    for (const { name } of grid.channels) values[name] = [...(await engine.readChannel(grid, name))];
    return values;
  }

  test('each reduction and the map of points to voxels match a plain reference, in any order and streamed', async () => {
    using cloud = await engine.loadPoints(file(plyWith(properties, rows)));
    using bare = await engine.voxelize(cloud, { voxelSize: 1 });
    using grid = await engine.addChannels(bare, cloud, { names });
    const ijk = await engine.readVoxels(grid);
    const voxels = Array.from({ length: grid.voxelCount }, (_, row) => ijk.subarray(3 * row, 3 * row + 3).join());
    expect([...(await engine.readPointVoxels(grid, cloud))]).toEqual(rows.map((row) => voxels.indexOf(voxelOf(row))));

    const [found, groups] = [await valuesOf(grid), groupsOf(rows, voxelOf)];
    for (const [attribute, reduction] of names.map((name) => name.split(':'))) {
      const expected = voxels.map((voxel) => {
        const values = groups
          .get(voxel)
          .map((row) => row[attribute])
          .filter(Number.isFinite);
        const value = values.length > 0 ? REFERENCE[reduction](values) : 0;
        if (reduction === 'deviation' || `${attribute}:${reduction}` === 'z:mean') return expect.closeTo(value, 5);
        return /segment|tree/.test(attribute) ? value : Math.fround(value);
      });
      expect(found[`${attribute}_${reduction}`], `${attribute}:${reduction}`).toEqual(expected);
    }

    const parts = [rows.slice(1200), rows.slice(0, 1200).reverse()];
    const sources = [];
    for (const part of parts) sources.push((await openInput(file(plyWith(properties, part)))).points);
    using streamed = await voxelizeStream(engine.gpu, sources, createLattice(1));
    using again = await withPointChannels(
      engine.gpu,
      streamed.grid,
      { sources, sharding: { shardRecords: 700 } },
      names,
    );
    expect(await valuesOf(again)).toEqual(found);
  });

  test('labels may be negative, large or text, and normals are one vector', async () => {
    const table =
      'x,y,z,class,kind,object_id,nx,ny,nz\n0,0,0,-1,tree,9000000000,1,0,0\n0,0,0,-1,tree,9000000000,0,1,0\n0,0,0,4,car,5,0,1,0\n3,0,0,70000,car,5,0,0,1\n';
    using cloud = await engine.loadPoints(file(table, 'table.csv'));
    using bare = await engine.voxelize(cloud, { voxelSize: 1 });
    using grid = await engine.addChannels(bare, cloud, { names: ['class', 'kind', 'object_id', 'normal'] });
    const third = Math.fround(1 / 3);
    expect(await valuesOf(grid)).toEqual({
      class: [-1, 70000],
      kind: [1, 0],
      object_id: [1, 0],
      normal: [third, 2 * third, 0, 0, 0, 1],
    });
    expect(grid.channels.map(({ labels }) => labels)).toEqual([
      undefined,
      ['car', 'tree'],
      ['5', '9000000000'],
      undefined,
    ]);
    expect([...(await engine.countClasses(cloud))]).toEqual([
      [-1, 2],
      [4, 1],
      [70000, 1],
    ]);
    const left = async (condition) => {
      using kept = await engine.keepPoints(cloud, { condition });
      return kept.pointCount;
    };
    const counts = [];
    for (const condition of [
      'kind=car',
      'class<0',
      'class<=4',
      'object_id=9000000000',
      'x=1..',
      'class=-1,70000',
      'kind=bus',
    ])
      counts.push(await left(condition));
    expect(counts).toEqual([2, 2, 3, 2, 1, 3, 0]);
    await expect(engine.addChannels(bare, cloud, { names: ['kind:mean'] })).rejects.toThrow(
      'is text, which has no mean',
    );
    await expect(engine.addChannels(bare, cloud, { names: ['speed'] })).rejects.toThrow(
      /no attribute "speed". They have: .*kind/,
    );
  });

  test('a caller gives values of its own to points and to voxels', async () => {
    using plain = await engine.loadPoints(Float32Array.of(0, 0, 0, 0.2, 0, 0, 1, 0, 0));
    using cloud = await engine.addAttributes(plain, {
      feature: Float32Array.of(1, 2, 3, 6, 7, 8),
      kind: ['a', 'a', 'b'],
    });
    using bare = await engine.voxelize(cloud, { voxelSize: 1 });
    using filled = await engine.addChannels(bare, cloud, { names: ['feature', 'kind'] });
    using grid = await engine.setChannel(filled, 'cost', Int32Array.of(-5, -3), { reduction: 'min' });
    expect(await valuesOf(grid)).toEqual({ feature: [2, 4, 7, 8], kind: [0, 1], cost: [-5, -3] });
    using coarse = await engine.coarsen(grid, { factor: 2 });
    expect(await valuesOf(coarse)).toEqual({ feature: [4.5, 6], kind: [0], cost: [-5] });
    await expect(engine.setChannel(grid, 'odd', new Float32Array(3))).rejects.toThrow('no multiple of the 2 voxels');
    await expect(engine.addAttributes(cloud, { odd: new Float32Array(4) })).rejects.toThrow(
      'no multiple of the 3 records',
    );
  });

  test('a file is read once for an attribute, however often its grid is built', async () => {
    const settings = { resolution: sized(1), channels: ['gps_time:deviation', 'echo:max'] };
    const { recipe, files } = await importFiles(EMPTY_RECIPE, [file(lasWith([{}, {}, { x: 5 }]), 'a.las')], {
      settings,
    });
    await using evaluator = new Evaluator(engine);
    using first = await evaluator.evaluate(recipe, files);
    expect(await valuesOf(first.grids[0].grid)).toEqual({ gps_time_deviation: [2 ** -11, 0], echo_max: [1, 2] });
    first.grids[0].points.sources[0].batches = undefined;
    using second = await evaluator.evaluate(
      { ...recipe, grids: [{ ...recipe.grids[0], resolution: sized(20) }] },
      files,
    );
    expect((await valuesOf(second.grids[0].grid)).echo_max).toEqual([2]);
  });
});

describe('the command line', () => {
  useFolder();
  const written = (name) => rowsIn(readFileSync(name));

  test('a label of -1 is not class 0', async () => {
    put({
      'a.ply': plyWith(
        { ...XYZ, label: 'int' },
        [-1, 0, -1, 1].map((label, x) => ({ x, label })),
      ),
    });
    await voxleaf('build a.ply --op keep-classes:0 -o o.ply');
    expect(await written('o.ply')).toEqual([{ x: 1, y: 0, z: 0, label: 0 }]);
    await voxleaf('build a.ply --op drop-classes:0,1 -o o.ply');
    expect((await written('o.ply')).map(({ x }) => x)).toEqual([0, 2]);
  });

  test('chooses channels and filters by any attribute', async () => {
    put({ 'a.las': lasWith([0, 0.1, 0.2, 0.3, 4].map((z) => ({ z }))) });
    await voxleaf(
      'build a.las --voxel-size 1 --op keep-points:return_number=1 --channel z:max --channel echo:sum --points centres -o o.ply',
    );
    expect(await written('o.ply')).toMatchObject([
      { z: 0, count: 2, z_max: 0.2, echo_sum: 2 },
      { z: 4, count: 1, z_max: 4, echo_sum: 4 },
    ]);
    await voxleaf('build a.las --voxel-size 1 --channel echo -o o.nvdb');
    using grids = await engine.loadGrids('o.nvdb');
    expect([...(await engine.readChannel(grids[0].grid, 'echo'))]).toEqual([0, 4]);
    expect((await attempt('build a.las --op keep-points:speed=1 -o o.ply')).stderr).toContain('no attribute "speed"');
    expect((await attempt('build a.las --op keep-points:speed -o o.ply')).stderr).toContain('is no condition such as');
  });

  test.each(['nvdb', 'vdb'])('a .%s keeps the names of its labels', async (format) => {
    put({ 'a.csv': 'x,y,z,kind\n0,0,0,tree\n3,0,0,car\n' });
    await voxleaf(`build a.csv --voxel-size 1 --channel kind -o o.${format}`);
    using grids = await engine.loadGrids(`o.${format}`);
    const { grid } = grids.at(-1);
    const [{ name, labels }] = grid.channels;
    expect(labels).toEqual(['car', 'tree']);
    expect([...(await engine.readChannel(grid, name))]).toEqual([1, 0]);
  });

  test('invisible splats count for nothing, under any of their names', async () => {
    for (const prefix of ['', 'scalar_scal_']) {
      const names = ['f_dc_0', 'f_dc_1', 'f_dc_2', 'opacity'].map((name) => prefix + name);
      const splat = (x, ...values) => ({ x, ...Object.fromEntries(names.map((name, at) => [name, values[at]])) });
      const rows = [
        splat(0, 1.0079, -0.3823, -1.0774, 8),
        splat(0.01, -1.77, -1.77, 1.77, -12),
        splat(5, -1.77, -1.77, 1.77, -12),
      ];
      put({ 'a.ply': plyWith({ ...XYZ, ...Object.fromEntries(names.map((name) => [name, 'float'])) }, rows) });
      const { stderr } = await voxleaf('build a.ply --voxel-size 0.1 --points centres -o o.ply');
      expect(stderr).toContain('2 withheld or invisible points made no voxels');
      expect(await written('o.ply')).toMatchObject([{ x: 0, red: 200, green: 100, blue: 50, count: 1 }]);
    }
    await voxleaf('build a.ply --voxel-size 0.1 --op use-hidden --points centres -o o.ply');
    expect((await written('o.ply')).map(({ count }) => count)).toEqual([2, 1]);
  });
});
