import { mkdirSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blob, cellsOf, CUBE_OBJ, plyOf, useEngine } from '../engine/support';
import { commandLine, left, put, right, sameBytes, scans, useFolder } from './support';

const engine = useEngine();
const { attempt, voxleaf, gridsOf } = commandLine(engine);
useFolder();

describe('build', () => {
  test('joins files, and a folder gives the same bytes', async () => {
    mkdirSync('in/deeper', { recursive: true });
    put({ 'in/a.ply': plyOf(left), 'in/deeper/b.PLY': plyOf(right), 'in/notes.md': '#', 'in/._a.ply': '?' });
    const flags = '--voxel-size 0.5,1,2 --origin -1,0,0 --type points --encoding id';
    await voxleaf(`build in/a.ply in/deeper/b.PLY ${flags} -o files.nvdb`);
    for (let round = 0; round < 2; round++) {
      const { stderr } = await voxleaf(`build in ${flags} -o in/folder.nvdb`);
      expect(stderr).toBe('voxleaf: in: Left out 1 of 3 files, in other formats.\n');
      expect(sameBytes('files.nvdb', 'in/folder.nvdb')).toBe(true);
    }
    expect(await gridsOf('files.nvdb')).toMatchObject([
      { name: 'grid', points: 2300, voxelSize: [0.5, 1, 2], origin: [-1, 0, 0] },
    ]);
  });

  test('a batch takes steps on some members, and splits into the single builds', async () => {
    scans();
    const flags = '--voxel-size 1 --checksum full';
    await voxleaf(
      `build a.ply none.ply b.ply --batch --op 0-1@dual --op pad:0,1 --op 2@erode:6 ${flags} -o batch.nvdb`,
    );
    await voxleaf('validate batch.nvdb');
    await voxleaf(`build a.ply --name a --op dual --op pad:0,1 ${flags} -o a.nvdb`);
    await voxleaf(`build none.ply --name none --op dual ${flags} -o none.nvdb`);
    await voxleaf(`build b.ply --name b --op pad:0,1 --op erode:6 ${flags} -o b.nvdb`);
    await voxleaf('merge a.nvdb none.nvdb b.nvdb -o merged.nvdb');
    expect(sameBytes('batch.nvdb', 'merged.nvdb')).toBe(true);
    await voxleaf('split batch.nvdb -o parts');
    expect(readdirSync('parts')).toEqual(['0-a.nvdb', '1-none.nvdb', '2-b.nvdb']);
    expect(sameBytes('parts/2-b.nvdb', 'b.nvdb')).toBe(true);
    await voxleaf('build batch.nvdb --grid b --checksum full -o again.nvdb');
    expect(sameBytes('again.nvdb', 'b.nvdb')).toBe(true);
  });

  test('grids that do not line up join on the first one, or at a size that is asked for', async () => {
    put({ 'a.ply': plyOf([[0, 0, 0]]) });
    await voxleaf('build a.ply --voxel-size 1 -o fine.nvdb');
    await voxleaf('build a.ply --voxel-size 3 -o coarse.nvdb');
    expect((await voxleaf('build fine.nvdb coarse.nvdb -o out.nvdb')).stderr).toContain('was resampled');
    expect((await gridsOf('out.nvdb'))[0].voxels).toBe(27);
    expect((await voxleaf('build fine.nvdb coarse.nvdb --voxel-size 1 -o out.nvdb')).stderr).toContain('was resampled');
    expect((await gridsOf('out.nvdb'))[0].voxels).toBe(27);
  });

  test('an origin that is given is kept for grids from files, however far they reach', async () => {
    put({ 'near.ply': plyOf([[0, 0, 0]]), 'far.ply': plyOf([[5e6, 0, 0]]) });
    const flags = '--voxel-size 1 --origin=0,0,0';
    for (const name of ['near', 'far']) await voxleaf(`build ${name}.ply ${flags} -o ${name}.nvdb`);
    await voxleaf(`build near.nvdb far.nvdb ${flags} -o joined.nvdb`);
    await voxleaf(`build near.ply far.ply ${flags} -o whole.nvdb`);
    expect(sameBytes('joined.nvdb', 'whole.nvdb')).toBe(true);
  });

  test('a cloud past the memory budget is streamed, to the same bytes', async () => {
    put({ 'a.ply': plyOf(blob(100_000)) });
    await voxleaf('build a.ply --voxel-size 0.25 -o resident.nvdb');
    const { stderr } = await voxleaf('build a.ply --voxel-size 0.25 --memory-budget 4M -o streamed.nvdb');
    expect(stderr).toContain("100,000 points do not fit the GPU's memory");
    expect(sameBytes('resident.nvdb', 'streamed.nvdb')).toBe(true);
  });

  test('a grid of 64 to 66 MiB is padded wherever it comes first, after split and merge too', async () => {
    // Each point has an upper node to itself.
    put({ 'a.ply': plyOf([[0, 0, 0]]), 'b.ply': plyOf(Array.from({ length: 222 }, (_, at) => [4096 * at, 0, 0])) });
    const mebibytes = async (file) => (await gridsOf(file)).map(({ bytes }) => Math.floor(bytes / 2 ** 20));
    await voxleaf('build a.ply b.ply --batch --voxel-size 1 --checksum partial -o batch.nvdb');
    expect(await mebibytes('batch.nvdb')).toEqual([0, 64]);
    await voxleaf('split batch.nvdb -o padded');
    expect(await mebibytes('padded/1-b.nvdb')).toEqual([66]);
    await voxleaf('split batch.nvdb --magic current -o parts');
    expect(await mebibytes('parts/1-b.nvdb')).toEqual([64]);
    await voxleaf('merge parts/1-b.nvdb parts/0-a.nvdb -o merged.nvdb');
    expect(await mebibytes('merged.nvdb')).toEqual([66, 0]);
    await voxleaf('validate merged.nvdb');
  });

  test.each(['', 'n'.repeat(255), 'n'.repeat(256), '点群 ñ'.repeat(60)])('name %# comes back whole', async (name) => {
    put({ 'a.ply': plyOf([[0, 0, 0]]) });
    await voxleaf(['build', 'a.ply', '--voxel-size', '1', '--name', name, '-o', 'out.nvdb']);
    await voxleaf('build out.nvdb --op dual -o again.nvdb');
    await voxleaf('split again.nvdb -o parts');
    const part = `parts/${readdirSync('parts')[0]}`;
    await voxleaf(['validate', part]);
    expect((await gridsOf(part))[0].name).toBe(name);
  });

  test.each(['las', 'ply'])('a .%s holds the points that survive, or one a voxel', async (extension) => {
    scans();
    const kept = left.filter((row) => row[6] === 2);
    const count = async (flags) => {
      await voxleaf(`build a.ply --voxel-size 2 --op keep-classes:2 ${flags} -o out.${extension}`);
      using cloud = await engine.loadPoints(`out.${extension}`);
      return cloud.pointCount;
    };
    expect([await count(''), await count('--points centres')]).toEqual([kept.length, cellsOf(kept, 2).length]);
  });

  test('a class filter says when points have no classes, and when it leaves none', async () => {
    put({ 'a.ply': plyOf(left), 'plain.xyz': '50 0 0\n' });
    const filtered = (inputs) => attempt(`build ${inputs} --voxel-size 1 --op keep-classes:9 -o out.nvdb`);
    expect(await filtered('plain.xyz')).toMatchObject({ status: 1, stderr: expect.stringContaining('no classes') });
    expect((await filtered('a.ply')).stderr).toBe('voxleaf: grid: The steps left no voxels.\n');
    expect(await filtered('a.ply plain.xyz')).toMatchObject({
      stdout: expect.stringContaining('1 voxel '),
      stderr: 'voxleaf: grid: plain.xyz has no classes, so all its points were kept.\n',
    });
  });

  test('says what it made, what it skipped and what an encoding loses', async () => {
    put({
      'a.ply': plyOf([
        [0, 0, 0],
        [0.1, 0, 0],
        [Infinity, 0, 0],
      ]),
    });
    expect(await voxleaf('build a.ply --voxel-size 1 --type points --encoding voxel8 -o out.nvdb')).toEqual({
      status: 0,
      stdout: 'grid: 1 voxel in 1 leaf, voxel size 1\nWrote out.nvdb, 300 KiB\n',
      stderr: expect.stringMatching(
        /^voxleaf: a\.ply: Skipped 1 .*\nvoxleaf: grid: The voxel8 encoding moves a point by up to 0\.00\d+ /,
      ),
    });
  });
});

test('inspect describes points, meshes and .vdb files', async () => {
  const rows = [
    [0, 0, 0.3, 1, 1, 1, 2],
    [4, -1, 0, 1, 1, 1, 6],
    [1, 1, 1, 1, 1, 1, 2],
    [NaN, 0, 0, 1, 1, 1, 9],
  ];
  put({ 'a.ply': plyOf(rows), 'cube.obj': CUBE_OBJ });
  const report = async (file) => JSON.parse((await voxleaf(`inspect ${file} --json`)).stdout);
  expect(await report('a.ply')).toMatchObject({
    points: 3,
    skipped: 1,
    hasColor: true,
    bounds: { min: [0, -1, 0], max: [4, 1, 1] },
  });
  expect(await report('cube.obj')).toMatchObject({ points: 8, triangles: 12, bounds: { max: [9.25, 9.25, 9.25] } });
  await voxleaf('build a.ply --voxel-size 1 --type density -o a.vdb');
  expect(await gridsOf('a.vdb')).toMatchObject([{ class: 'fog', voxels: 3, voxelSize: [1, 1, 1] }]);
  expect((await voxleaf('inspect a.ply a.vdb')).stdout).toMatch(
    /^a.ply: .* classes +2 \(2\), 6 \(1\)\n\na.vdb: 1 grid/s,
  );
});
