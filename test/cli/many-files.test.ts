import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { CUBE_OBJ, plyOf, useEngine } from '../engine/support';
import { commandLine, left, put, right, sameBytes, scans, useFolder } from './support';

const { attempt, voxleaf, gridsOf } = commandLine(useEngine());
useFolder();

function folderOf(files) {
  for (const path of Object.keys(files)) mkdirSync(path.replace(/\/[^/]*$/, ''), { recursive: true });
  put(files);
}

describe('--each', () => {
  test('gives the bytes of one build for each input, in folders like those of the inputs', async () => {
    folderOf({ 'in/a/model.ply': plyOf(left), 'in/b/model.ply': plyOf(right), 'in/cube.obj': CUBE_OBJ });
    const { stdout } = await voxleaf('build in --each --voxel-size 1 -o out/{name}.nvdb');
    expect(stdout.match(/(?<=Wrote )[^,]*/g)).toEqual(['out/a/model.nvdb', 'out/b/model.nvdb', 'out/cube.nvdb']);
    for (const input of ['a/model.ply', 'b/model.ply', 'cube.obj']) {
      await voxleaf(`build in/${input} --voxel-size 1 -o alone.nvdb`);
      expect(sameBytes('alone.nvdb', `out/${input.slice(0, -4)}.nvdb`), input).toBe(true);
    }
  });

  test('goes on past a bad file, and can be run again where it wrote', async () => {
    folderOf({ 'in/a.ply': plyOf(left).subarray(0, 900), 'in/b.ply': plyOf(right) });
    for (const notice of ['', 'voxleaf: in: Left out 1 earlier output.*\n']) {
      const { status, stderr } = await attempt('build in --each --voxel-size 1 -o in/{name}.nvdb');
      expect([status, readdirSync('in')]).toEqual([1, ['a.ply', 'b.nvdb', 'b.ply']]);
      expect(stderr).toMatch(new RegExp(`^${notice}voxleaf: in/a.ply: .*\nvoxleaf: 1 of 2 inputs failed.\n$`));
    }
  });

  test.each([
    ['build a.ply --each -o out.nvdb', '--each needs {name}'],
    ['build a.ply -o {name}.nvdb', 'needs --each'],
    ['build a.ply a.obj --each -o {name}.nvdb', 'a.ply and a.obj would both be written to a.nvdb'],
    ['build a.ply b.ply --each -o {name}.ply', 'a.ply: is also an input'],
    ['convert a.ply b.ply none.ply', 'convert takes one input'],
    ['convert a.ply', 'needs an input and an output'],
  ])('%s is refused before anything is written', async (words, cause) => {
    scans();
    put({ 'a.obj': CUBE_OBJ });
    expect((await attempt(words)).stderr).toContain(cause);
    expect(readdirSync('.')).toEqual(['a.obj', 'a.ply', 'b.ply', 'none.ply']);
  });
});

describe('a folder', () => {
  test('does not take in what earlier builds left in it', async () => {
    folderOf({ 'in/a.ply': plyOf(left) });
    await voxleaf('build in --voxel-size 1 -o first.nvdb');
    for (const output of ['wide.nvdb', 'wide.las', 'wide.ply', 'wide.csv', 'wide.npy', 'wide.vox'])
      await voxleaf(
        `build in --voxel-size 1 --op dilate ${/las|ply/.test(output) ? '--points centres' : ''} -o in/${output}`,
      );
    const { stderr } = await voxleaf('build in --voxel-size 1 -o second.nvdb');
    expect([stderr, sameBytes('first.nvdb', 'second.nvdb')]).toEqual([
      expect.stringContaining('6 earlier outputs'),
      true,
    ]);
  });

  test('of grids does not take in the tables, arrays and models that were made of them', async () => {
    folderOf({ 'scans/a.ply': plyOf(left), 'scans/b.ply': plyOf(right) });
    await voxleaf('build scans --each --voxel-size 1 -o in/{name}.nvdb');
    await voxleaf('build in -o first.nvdb');
    for (const format of ['csv', 'npz', 'npy', 'vox']) await voxleaf(`build in --op dilate -o in/wide.${format}`);
    await voxleaf('build in -o second.nvdb');
    expect(sameBytes('first.nvdb', 'second.nvdb')).toBe(true);
  });

  test.skipIf(process.platform === 'win32')('does not take in the output, by whatever path', async () => {
    folderOf({ 'scans/a.ply': plyOf(left) });
    await voxleaf('build scans --each --voxel-size 1 -o in/{name}.nvdb');
    symlinkSync('in', 'link');
    for (const output of ['once.nvdb', 'link/wide.nvdb', 'link/wide.nvdb'])
      await voxleaf(`build in --op dilate -o ${output}`);
    expect(sameBytes('once.nvdb', 'in/wide.nvdb')).toBe(true);
  });

  test.skipIf(process.platform === 'win32')('takes in linked folders, each once', async () => {
    folderOf({ 'in/a.ply': plyOf(left), 'elsewhere/b.ply': plyOf(right) });
    for (const [link, target] of [
      ['link', '../elsewhere'],
      ['same', '../elsewhere'],
      ['loop', '.'],
    ])
      symlinkSync(target, `in/${link}`);
    await voxleaf('build in --batch --voxel-size 1 -o out.nvdb');
    expect((await gridsOf('out.nvdb')).map(({ name }) => name)).toEqual(['a', 'b']);
  });
});

describe('- is', () => {
  async function piped(words, input) {
    const chunks = [];
    const stdout = { write: (chunk, done) => (chunks.push(Buffer.from(chunk)), done?.()) };
    const { status, stderr } = await attempt(words, { stdin: Readable.from([Buffer.from(input)]), stdout });
    expect(status, stderr).toBe(0);
    return Buffer.concat(chunks);
  }

  test('standard input and output, which then holds nothing but the file', async () => {
    scans();
    await voxleaf('build a.ply --voxel-size 1 -o a.nvdb');
    const bytes = await piped('build - --voxel-size 1 -o -', plyOf(left));
    expect(bytes.equals(readFileSync('a.nvdb'))).toBe(true);
    expect((await piped('merge - -o -', bytes)).equals(bytes)).toBe(true);
    const volume = await piped('convert - - --format vdb', bytes);
    expect(JSON.parse(await piped('inspect - --json', volume)).grids[0].voxels).toBe(
      (await gridsOf('a.nvdb'))[0].voxels,
    );
    expect(JSON.parse(await piped('inspect - --json --input-format obj', CUBE_OBJ)).triangles).toBe(12);
    expect(existsSync('-')).toBe(false);
  });

  test('not a terminal', async () => {
    scans();
    expect((await attempt('build a.ply -o -', { stdout: { isTTY: true } })).stderr).toContain('send it to a pipe');
    expect((await attempt('inspect -', { stdin: { isTTY: true } })).stderr).toContain('there is none');
  });
});
