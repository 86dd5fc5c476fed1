import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { commandLine, put, sameBytes, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';
import { seeded } from '../support/random';
import { groupsOf, rowsIn } from './point-support';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
useFolder();

const random = seeded(3);
const pointsFrom = (start, count) =>
  Array.from({ length: count }, () => ({ x: start + random() * 7, y: random() * 3.4, z: random() }));
const full = pointsFrom(0, 300).map((point) => ({
  ...point,
  ...{ red: random.int(0, 90), green: 7, blue: 9, intensity: random.int(500, 900), class: 6 },
  ...{ time: 3e8 + random.int(0, 999), nx: random(), ny: 1, nz: 2 },
}));
/** Far more, and partly in the same voxels. */
const bare = pointsFrom(3, 900);

const tableOf = (rows, names = Object.keys(rows[0])) =>
  [names, ...rows.map((row) => names.map((name) => row[name] ?? ''))].join('\n');
beforeEach(() =>
  put({ 'full.csv': tableOf(full), 'bare.csv': tableOf(bare), 'both.csv': tableOf([...full, ...bare]) }),
);

function rowsOfTable(path) {
  const [names, ...rows] = readFileSync(path, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, Number(row[at])])));
}

const mean = (values) => values.reduce((total, value) => total + value) / values.length;
const least = (values) => Math.min(...values);
/** For each column: its attribute, its reduction, what it has without a value, and how near it must come. */
const COLUMNS = {
  red: ['red', mean, 200, 1.5],
  intensity: ['intensity', mean, 0, 1e-3],
  class: ['class', least, 0, 0],
  time: ['time', mean, 0, 1e-6],
  time_min: ['time', least, 0, 0],
  intensity_min: ['intensity', least, 0, 0],
  normal_x: ['nx', mean, 0, 1e-6],
};
const CHANNELS = ['time', 'time:min', 'intensity:min', 'normal'].map((name) => `--channel ${name}`).join(' ');

/** Voxels of size 1 merged by 4, or by any steps that come to the same. */
function expectMerged(rows, points) {
  const keyOf = ({ x, y, z }) => [x, y, z].map((value) => Math.floor((value + 0.5) / 4)).join();
  const groups = groupsOf(points, keyOf);
  expect(rows.map(keyOf).sort()).toEqual([...groups.keys()].sort());
  for (const row of rows) {
    for (const [column, [attribute, reduce, none, tolerance]] of Object.entries(COLUMNS)) {
      const values = groups.get(keyOf(row)).flatMap((point) => point[attribute] ?? []);
      const expected = values.length > 0 ? reduce(values) : none;
      expect(Math.abs(row[column] - expected), `${column} at ${keyOf(row)}`).toBeLessThanOrEqual(tolerance);
    }
  }
}

describe('points that lack an attribute', () => {
  test.each([
    'full.csv bare.csv --op coarsen:4',
    'both.csv --op coarsen:4',
    'both.csv --op coarsen:2 --op coarsen:2',
    'both.csv --op refine:3 --op coarsen:12',
    'full.csv --op union:bare.csv --op coarsen:4',
  ])('have no say in it when voxels merge: %s', async (words) => {
    await voxleaf(`build --voxel-size 1 ${CHANNELS} ${words} -o out.csv`);
    expectMerged(rowsOfTable('out.csv'), [...full, ...bare]);
  });

  test('have none after their grid was saved with its channels', async () => {
    await voxleaf(`build both.csv --voxel-size 1 ${CHANNELS} --preset channels -o saved.nvdb`);
    await voxleaf('build saved.nvdb --op coarsen:4 -o out.csv');
    expectMerged(rowsOfTable('out.csv'), [...full, ...bare]);
  });

  test.each([
    '--op resample:2.7',
    '--op dilate --op resample:3',
    '--op rotate:z,30 --op coarsen:3 --op union:both.csv',
  ])('dilute nothing through %s', async (steps) => {
    await voxleaf(`build both.csv --voxel-size 1 ${CHANNELS} ${steps} -o out.csv`);
    const rows = rowsOfTable('out.csv').filter(({ green }) => green !== 200);
    expect(new Set(rows.map((row) => [row.green, row.class, row.normal_z].join()))).toEqual(new Set(['7,6,2']));
    expect(least(rows.map((row) => row.intensity_min))).toBeGreaterThanOrEqual(500);
  });

  test('meet no condition, and keep their gaps in a file of points', async () => {
    await voxleaf('build both.csv --op drop-points:intensity<1000 -o out.ply');
    const rows = await rowsIn(readFileSync('out.ply'));
    expect(rows.map(({ red, intensity }) => [red, intensity])).toEqual(bare.map(() => [0, NaN]));
  });
});

test('a mean is weighted by points in a file that does not hold their count', async () => {
  const build = 'build full.csv --voxel-size 1 --op coarsen:4';
  await voxleaf(`${build} --type rgba8 -o direct.nvdb`);
  await voxleaf(`${build} --op least-points:1 --type rgba8 -o counted.nvdb`);
  expect(sameBytes('direct.nvdb', 'counted.nvdb')).toBe(true);
});

describe('in the library', () => {
  const valuesOf = async (grid, name) => [...(await engine.readChannel(grid, name))];
  async function built(names, grow = (grid) => grid.share()) {
    using cloud = await engine.loadPoints(names);
    using cells = await engine.voxelize(cloud, { voxelSize: 1 });
    using grown = await grow(cells);
    return await engine.addChannels(grown, cloud);
  }
  const whole = (grid) => engine.coarsen(grid, { factor: 64 });
  const dab = (kind, radius) => [{ kind, shape: 'cube', radius, path: [[12, 12, 12]], color: [1, 2, 3] }];

  test.each([true, false])('a channel of five numbers opens as one, with isOwn %s', async (isOwn) => {
    const values = Float32Array.of(1, 2, 3, 4, 5);
    using grid = await engine.fromVoxels(Int32Array.of(0, 0, 0), { channels: [{ name: 'value', values, isOwn }] });
    const bytes = new Uint8Array(await new Response(engine.writeNvdb(grid)).arrayBuffer());
    using opened = await engine.loadGrids({ name: 'a.nvdb', bytes });
    expect(await valuesOf(opened[0].grid, 'value')).toEqual([...values]);
  });

  test('a cloud without gaps has no companions', async () => {
    using grid = await built('full.csv');
    using doubled = await engine.union([grid, grid]);
    expect(doubled.channels.map(({ name }) => name)).toEqual(['count', 'color', 'intensity', 'class']);
  });

  test('voxels without points do not vote', async () => {
    using grid = await built('full.csv', (cells) => engine.dilate(cells, { min: 0, max: 4 }));
    using one = await whole(grid);
    expect(await valuesOf(one, 'class')).toEqual([6]);
  });

  test('nor do those that a brush added', async () => {
    using grid = await built('full.csv');
    using added = await engine.edit(grid, dab('add', 4));
    using one = await whole(added);
    expect(await valuesOf(one, 'class')).toEqual([6]);
  });

  test('paint fills the gaps of colours', async () => {
    using grid = await built('both.csv');
    using painted = await engine.edit(grid, dab('paint', 20));
    using merged = await engine.coarsen(painted, { factor: 2 });
    expect(new Set(await valuesOf(merged, 'color'))).toEqual(new Set([0xff030201]));
  });

  test('a channel of a grid without counts is not diluted by one that lacks it', async () => {
    const channels = [{ name: 'heat', values: Float32Array.of(8, 10) }];
    using warm = await engine.fromVoxels(Int32Array.of(0, 0, 0, 1, 0, 0), { channels });
    using other = await engine.fromVoxels(Int32Array.of(0, 1, 0, 1, 0, 0));
    using both = await engine.union([other, warm]);
    using one = await whole(both);
    expect(await valuesOf(one, 'heat')).toEqual([9]);
  });
});
