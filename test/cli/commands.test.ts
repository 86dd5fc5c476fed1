import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../src/cli/output';
import { readProject, writeProject } from '../../src/project/file/project-file';
import { collect } from '../nvdb/support';
import { blob, cellsOf, CUBE_OBJ, exportedAfresh, plyOf, useEngine } from '../project/support';
import { commandLine, put, sameBytes, useFolder } from './support';

const engine = useEngine();
const { attempt, voxleaf, gridsOf } = commandLine(engine);
const [left, right] = [blob(), blob(800, [8, 0, 0], 2)];
const scans = () => put({ 'a.ply': plyOf(left), 'b.ply': plyOf(right), 'none.ply': plyOf([]) });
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

  test('a step can name another file', async () => {
    scans();
    await voxleaf('build a.ply --voxel-size 1 --op difference:b.ply -o out.nvdb');
    const removed = new Set(cellsOf(right).map(String));
    expect((await gridsOf('out.nvdb'))[0].voxels).toBe(
      cellsOf(left).filter((cell) => !removed.has(String(cell))).length,
    );
  });

  test('grids that do not line up are refused, or resampled to a size that is asked for', async () => {
    put({ 'a.ply': plyOf([[0, 0, 0]]) });
    await voxleaf('build a.ply --voxel-size 1 -o fine.nvdb');
    await voxleaf('build a.ply --voxel-size 3 -o coarse.nvdb');
    expect((await attempt('build fine.nvdb coarse.nvdb -o out.nvdb')).stderr).toContain('do not line up');
    expect((await voxleaf('build fine.nvdb coarse.nvdb --voxel-size 1 -o out.nvdb')).stderr).toContain('was resampled');
    expect((await gridsOf('out.nvdb'))[0].voxels).toBe(27);
  });

  test('a file with faces is a mesh unless it is taken as points', async () => {
    put({ 'cube.obj': CUBE_OBJ });
    for (const [flags, voxels] of Object.entries({
      '': 488,
      '--as points': 8,
      '--type points': 8,
      '--as solid': 729,
    })) {
      await voxleaf(`build cube.obj --voxel-size 1 ${flags} -o out.nvdb`);
      expect((await gridsOf('out.nvdb'))[0].voxels, flags).toBe(voxels);
    }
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

describe('run', () => {
  const flags = 'a.ply b.ply --voxel-size 0.7 --op least-points:2 --op dual --checksum partial';

  test('gives the bytes of build, and of the page', async () => {
    scans();
    await voxleaf(`build ${flags} -o built.nvdb`);
    await voxleaf(`build ${flags} -o work.voxleaf`);
    put({ 'a.ply': 'no longer needed' });
    await voxleaf('run work.voxleaf -o run.nvdb');
    expect(sameBytes('built.nvdb', 'run.nvdb')).toBe(true);
    const { recipe, files } = await readProject('work.voxleaf');
    expect((await exportedAfresh(engine, recipe, files)).equals(readFileSync('run.nvdb'))).toBe(true);
    await voxleaf('run work.voxleaf --type mask -o mask.nvdb');
    expect(await gridsOf('mask.nvdb')).toMatchObject([{ type: 'Mask', checksum: 'partial' }]);
  });

  test('finds the sources that a project refers to, and only the right ones', async () => {
    scans();
    await voxleaf(`build ${flags} -o built.nvdb`);
    await voxleaf(`build ${flags} -o work.voxleaf`);
    const { recipe, files } = await readProject('work.voxleaf');
    put({ 'work.voxleaf': await collect((await writeProject(recipe, files, { embedLimit: 0 })).stream) });
    mkdirSync('moved');
    renameSync('b.ply', 'moved/b.ply');
    expect((await attempt('run work.voxleaf -o run.nvdb')).stderr).toContain('work.voxleaf: needs b.ply');
    put({ 'b.ply': plyOf(left) });
    expect((await attempt('run work.voxleaf -o run.nvdb')).stderr).toContain("and the project's b.ply had");
    await voxleaf('run work.voxleaf --source moved/b.ply -o run.nvdb');
    expect(sameBytes('built.nvdb', 'run.nvdb')).toBe(true);
  });
});

describe('failures are one line, and change no file', () => {
  test.each([
    ['', 2, 'A command is needed'],
    ['biuld', 2, 'Did you mean build?'],
    ['build a.ply', 2, '--output'],
    ['build a.ply -o out.txt', 2, 'must end in .nvdb, .vdb'],
    ['build a.ply --voxel-size 0 -o old.nvdb', 2, 'voxel size must be one positive number'],
    ['build a.ply --voxel-size -1 -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size NaN -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size 0,5 -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size 1 --points-per-voxel 2 -o old.nvdb', 2, 'cannot be used with'],
    ['build a.ply --op pad:1,2 -o old.nvdb', 2, 'pad: min must be'],
    ['build a.ply --op 1@dual -o old.nvdb', 2, 'there is one grid'],
    ['build a.ply --op union:a.ply -o old.nvdb', 2, 'needs --voxel-size'],
    ['build a.ply --encoding id -o old.nvdb', 2, '--encoding needs --type points'],
    ['build a.ply --codec zip -o out.las', 2, '--codec applies to .nvdb and .vdb'],
    ['build a.ply --type points --op dual -o old.nvdb', 1, 'changes the lattice'],
    ['build a.ply --origin=1e12,0,0 --voxel-size 1 -o old.nvdb', 1, /32|range/],
    ['build missing.ply -o old.nvdb', 1, 'missing.ply: cannot be read: no such file'],
    ['build cut.ply -o old.nvdb', 1, 'cut.ply: '],
    ['build a.ply -o a.ply', 1, 'a.ply: is also an input'],
    ['build a.ply -o nowhere/out.nvdb', 1, 'nowhere/out.nvdb: cannot be written'],
    ['inspect a.ply', 1, 'a.ply: is not a .nvdb file'],
    ['validate old.nvdb', 1, 'old.nvdb: '],
    ['split old.nvdb -o parts', 1, 'old.nvdb: '],
    ['run a.ply -o old.nvdb', 1, 'a.ply: is not a Voxleaf project'],
  ])('%s', async (words, status, cause) => {
    put({ 'a.ply': plyOf(left), 'cut.ply': plyOf(left).subarray(0, 900), 'old.nvdb': 'old' });
    const result = await attempt(words);
    expect(result).toEqual({ status, stdout: '', stderr: expect.stringMatching(/^voxleaf: .*\n$/) });
    expect(result.stderr).toMatch(cause);
    expect(readdirSync('.')).toEqual(['a.ply', 'cut.ply', 'old.nvdb']);
    expect(readFileSync('old.nvdb', 'utf8')).toBe('old');
  });

  test('validate finds one changed bit', async () => {
    scans();
    await voxleaf('build a.ply --voxel-size 1 --checksum full -o out.nvdb');
    const bytes = readFileSync('out.nvdb');
    bytes[bytes.length - 1] ^= 1;
    put({ 'out.nvdb': bytes });
    const { status, stdout, stderr } = await attempt('validate out.nvdb');
    expect([status, stdout, stderr]).toEqual([
      1,
      expect.stringContaining('FAILED checksum'),
      expect.stringMatching(/^.*not valid.*\n$/),
    ]);
  });

  test('when one of several files fails, none is replaced', async () => {
    put({ first: 'old' });
    const failing = () => new ReadableStream({ pull: (controller) => controller.error(new Error('lost')) });
    const files = [
      { path: 'first', stream: () => new Blob(['new']).stream() },
      { path: 'second', stream: failing },
    ];
    await expect(writeFiles(files)).rejects.toThrow('lost');
    expect([readdirSync('.'), readFileSync('first', 'utf8')]).toEqual([['first'], 'old']);
  });
});

test('a replaced file keeps its permissions and the links to it', async () => {
  scans();
  put({ 'real.nvdb': 'old' });
  chmodSync('real.nvdb', 0o600);
  symlinkSync('real.nvdb', 'link.nvdb');
  await voxleaf('build a.ply --voxel-size 1 -o link.nvdb');
  await voxleaf('validate real.nvdb');
  expect([lstatSync('link.nvdb').isSymbolicLink(), statSync('real.nvdb').mode & 0o777]).toEqual([true, 0o600]);
});

test('names stay text in the terminal and in paths', async () => {
  scans();
  const name = '../é\x1b[2J\u009b\u202e\n$(x)';
  const built = await voxleaf(['build', 'a.ply', '--voxel-size', '1', '--name', name, '-o', 'out.nvdb']);
  const others = ['inspect out.nvdb', 'inspect out.nvdb --json', 'validate out.nvdb', 'split out.nvdb -o parts'];
  for (const { stdout } of [built, ...(await Promise.all(others.map(voxleaf)))]) {
    expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{C}/u);
  }
  expect((await gridsOf('out.nvdb'))[0].name).toBe(name);
  expect(readdirSync('parts')).toEqual(['0-é_2J_x.nvdb']);
});
