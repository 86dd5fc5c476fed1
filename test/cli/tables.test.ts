import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import '../../src/base/disposable';
import { projectionOf } from '../../src/formats/las/projection';
import { mixedSystems } from '../../src/model/coordinate-system';
import { useEngine } from '../engine/support';
import { file, pack, read } from '../readers/support';
import { las } from '../readers/write';
import { commandLine, put, useFolder } from './support';

const engine = useEngine();
const { voxleaf, attempt } = commandLine(engine);
useFolder();

const rowsOf = (path) => readFileSync(path, 'utf8').trim().split('\n');

describe('--columns', () => {
  const PEGS = [0, 1, 2].map((i) => `${i % 2},${10.25 + i * i},${20.25 + i},${30.25 - i}\n`).join('');

  test('settles a table with two readings, and stays with a project', async () => {
    put({ 'a.csv': PEGS });
    expect(await attempt('build a.csv -o o.csv')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/--columns/),
    });
    await voxleaf('build a.csv --columns _,x,y,z --voxel-size 1 -o o.voxleaf');
    await voxleaf('run o.voxleaf -o o.csv');
    expect(rowsOf('o.csv')[1]).toBe('10,20,30,10,20,30,1');
    const { stdout } = await voxleaf('inspect a.csv --json --columns class,z,y,x');
    expect(JSON.parse(stdout)).toMatchObject({ classes: { 0: 2, 1: 1 }, bounds: { min: [28.25, 20.25, 10.25] } });
    using cloud = await engine.loadPoints('a.csv', { columns: ['', 'x', 'y', 'z'] });
    expect(cloud.bounds.min).toEqual([10.25, 20.25, 28.25]);
  });

  test('needs a table', async () => {
    put({ 'a.las': las([{ xyz: [0, 0, 0] }]) });
    expect(await attempt('build a.las --columns y,x,z -o o.csv')).toMatchObject({ status: 2 });
  });
});

describe('coordinate systems', () => {
  const surveyIn = (epsg, x) =>
    las([{ xyz: [x, 0, 0] }], {
      records: [
        [
          'LASF_Projection',
          34735,
          pack('u16 u16 u16 u16', [
            [1, 1, 0, 1],
            [3072, 0, 1, epsg],
          ]),
        ],
      ],
    });
  const surveys = () => put({ 'a.las': surveyIn(32610, 0), 'b.las': surveyIn(2992, 8), 'c.xyz': '0 0 0\n' });
  const BOTH = /a\.las \(EPSG:32610\) and b\.las \(EPSG:2992\)|b\.las \(EPSG:2992\) and a\.las/;

  test.each(['c.xyz a.las b.las', 'a.las --op union:b.las'])(
    '%s is refused until the user says to join',
    async (words) => {
      surveys();
      const { status, stderr } = await attempt(`build ${words} --voxel-size 1 -o o.csv`);
      expect([status, stderr]).toEqual([1, expect.stringMatching(BOTH)]);
      expect(stderr).toContain('--join-systems');
      await voxleaf(`build ${words} --join-systems --voxel-size 1 -o o.csv`);
      expect(rowsOf('o.csv').length).toBe(words.includes('c.xyz') ? 4 : 3);
    },
  );

  test('a batch keeps them apart, but not in one file of points', async () => {
    surveys();
    await voxleaf('build a.las b.las --batch --voxel-size 1 -o o.npz');
    expect((await attempt('build a.las b.las --batch --voxel-size 1 -o o.las')).stderr).toMatch(BOTH);
  });

  test('the library refuses them too', async () => {
    surveys();
    await expect(engine.loadPoints(['a.las', 'b.las'])).rejects.toThrow(BOTH);
    using cloud = await engine.loadPoints(['a.las', 'b.las'], { joinSystems: true });
    expect(cloud.pointCount).toBe(2);
  });

  test.each([
    [{ epsg: 4547, horizontalUnit: 'metre' }, 3, [1024, 1, 3072, 4547, 3076, 9001]],
    [{ epsg: 6318, horizontalUnit: 'degree' }, 3, [1024, 2, 2048, 6318]],
    [{ epsg: 4547, horizontalUnit: 'metre' }, 7, [1024, 1, 3072, 4547, 3076, 9001]],
  ])('%j in point format %i of LAS is projected or not by its unit', async (crs, format, keys) => {
    const { usesWkt, records } = projectionOf(crs, format);
    const stored = records.map(({ id, payload }) => ['LASF_Projection', id, payload]);
    const bytes = las([], { minor: 4, format, encoding: usesWkt ? 16 : 0, records: stored });
    const found = (await read(file('a.las', bytes))).info.crs;
    expect(found).toMatchObject(crs);
    expect(found.geoKeys.directory.filter((_, at) => at > 3 && [0, 3].includes(at % 4))).toEqual(keys);
    expect([usesWkt, 'wkt' in found]).toEqual([format > 5, format > 5]);
  });

  const zone = (meridian) => ({ wkt: `PROJCS["a",PARAMETER["central_meridian",${meridian}],PARAMETER["k",0.9996]]` });
  test.each([
    [{ epsg: 1, name: 'one' }, { epsg: 1, name: 'other', horizontalUnit: 'metre' }, false],
    [{ epsg: 1 }, zone(9), false],
    [zone(9), zone('9.0'), false],
    [zone(9), zone(15), true],
    [{ horizontalUnit: 'metre' }, { horizontalUnit: 'foot' }, true],
    [{ epsg: 1, verticalUnit: 'metre' }, { epsg: 1, verticalUnit: 'foot' }, true],
  ])('%j and %j differ: %s', (one, other, differ) => {
    expect(mixedSystems([one, other].map((crs) => ({ name: 'a', crs }))) !== undefined).toBe(differ);
  });
});
