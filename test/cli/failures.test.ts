import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../src/cli/output';
import { CUBE_OBJ, plyOf, useEngine } from '../engine/support';
import { dirtyAllocator } from '../support/dirty-allocator';
import { commandLine, left, put, scans, useFolder } from './support';

let onAllocate;
const engine = useEngine({
  allocator(device) {
    const pool = dirtyAllocator(device);
    return { ...pool, allocate: (size) => (onAllocate?.(), pool.allocate(size)) };
  },
});
const { attempt, voxleaf, gridsOf } = commandLine(engine);
useFolder();

describe('failures are one line, and change no file', () => {
  test.each([
    ['', 2, 'A command is needed'],
    ['biuld', 2, 'Did you mean build?'],
    ['build a.ply', 2, '--output'],
    ['build a.ply --size 1 -o old.nvdb', 2, 'See voxleaf build --help'],
    ['build a.ply --as spheres --radius 1 2 -o old.nvdb', 2, 'with commas and no spaces'],
    ['build a.ply -o out.txt', 2, 'must end in .nvdb, .vdb'],
    ['build a.ply --voxel-size 0 -o old.nvdb', 2, 'voxel size must be one positive number'],
    ['build a.ply --voxel-size -1 -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size NaN -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size 0,5 -o old.nvdb', 2, 'voxel size must be'],
    ['build a.ply --voxel-size 1 --points-per-voxel 2 -o old.nvdb', 2, 'cannot be used with'],
    ['build a.ply --op pad:1,2 -o old.nvdb', 2, 'pad: min must be'],
    ['build a.ply --op 1@dual -o old.nvdb', 2, 'there is one grid'],
    ['build a.ply --resolution 8 --origin=0,0,0 -o old.nvdb', 2, 'cannot be used with'],
    ['build a.ply --encoding id -o old.nvdb', 2, '--encoding needs --type points'],
    ['build a.ply --codec zip -o out.las', 2, '--codec applies to .nvdb and .vdb'],
    ['build a.ply --type points --op dual -o old.nvdb', 1, 'changes the lattice'],
    ['build a.ply --origin=1e12,0,0 --voxel-size 1 -o old.nvdb', 1, /32|range/],
    ['build missing.ply -o old.nvdb', 1, 'missing.ply: cannot be read: no such file'],
    ['build cut.ply -o old.nvdb', 1, 'cut.ply: '],
    ['build a.ply -o a.ply', 1, 'a.ply: is also an input'],
    ['build a.ply -o nowhere/out.nvdb', 1, 'nowhere/out.nvdb: cannot be written'],
    ['build a.ply --grid density -o old.nvdb', 1, 'No .nvdb or .vdb input has the grid "density"'],
    ['build a.ply --band 2 -o old.nvdb', 2, '--band needs a distance field'],
    ['build a.ply --as nearest --radius 2 -o old.nvdb', 2, '--radius needs --as spheres'],
    ['build a.ply --as solid -o old.nvdb', 1, 'a.ply: has no faces'],
    ['build a.ply --op clip:1,1,1,0,0,0 -o old.nvdb', 1, 'A box cannot run from 1,1,1 to 0,0,0'],
    ['merge old.nvdb -o ./old.nvdb', 1, 'is also an input'],
    ['validate a.ply', 1, 'a.ply: is not a .nvdb file'],
    ['inspect cut.ply', 1, 'cut.ply: '],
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

  test('a project or a grid is not taken for points', async () => {
    scans();
    for (const output of ['a.voxleaf', 'a.nvdb']) await voxleaf(`build a.ply --voxel-size 1 -o ${output}`);
    expect((await attempt('build a.voxleaf -o out.nvdb')).stderr).toContain('Export it with "voxleaf run"');
    expect((await attempt('build a.nvdb --as solid -o out.nvdb')).stderr).toContain('the input is already a grid');
  });

  test('a mesh at a size that would need terabytes is refused before any of it is built', async () => {
    put({ 'cube.obj': CUBE_OBJ });
    const { stderr } = await attempt('build cube.obj --voxel-size 1e-5 -o out.nvdb');
    expect(stderr).toMatch(/about 6.6 TiB, and this GPU allows 128 MiB. A voxel size of 0.005 should fit.\n$/);
  });

  test('validate goes on past a bad file', async () => {
    put({ 'a.ply': plyOf(left), 'bad.nvdb': 'bad' });
    await voxleaf('build a.ply --voxel-size 1 -o good.nvdb');
    expect(await attempt('validate bad.nvdb good.nvdb absent.nvdb')).toEqual({
      status: 1,
      stdout: expect.stringMatching(/^good.nvdb, grid 0, "grid"\n {2}ok /),
      stderr: expect.stringMatching(/^voxleaf: bad.nvdb: .*\nvoxleaf: absent.nvdb: .*\n$/),
    });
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

  test('a command that is cancelled while it loads, builds or writes frees everything', async () => {
    scans();
    const command = 'build a.ply b.ply --voxel-size 1 --op least-points:2 --op dual --checksum full -o out.nvdb';
    let total = 0;
    onAllocate = () => total++;
    await voxleaf(command);
    put({ 'out.nvdb': 'old' });
    for (const share of [0, 0.03, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 1]) {
      const controller = new AbortController();
      let left = Math.floor(share * (total - 1));
      onAllocate = () => left-- === 0 && controller.abort(new Error('Cancelled.'));
      const { stderr } = await attempt(command, { signal: controller.signal });
      await engine.gpu.idle();
      expect([stderr, engine.memory.liveBytes], `at ${share}`).toEqual(['voxleaf: Cancelled.\n', 0]);
      expect([readdirSync('.').length, readFileSync('out.nvdb', 'utf8')]).toEqual([4, 'old']);
    }
  });

  test.skipIf(!existsSync('/dev/full'))('a full disk is named', async () => {
    scans();
    symlinkSync('/dev/full', 'out.nvdb');
    expect(await attempt('build a.ply --voxel-size 1 -o out.nvdb')).toMatchObject({
      status: 1,
      stderr: 'voxleaf: out.nvdb: cannot be written: no space left on device\n',
    });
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
