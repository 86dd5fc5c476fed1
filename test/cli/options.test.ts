import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, test, vi } from 'vitest';
import { withFiles } from '../../src/cli/open';
import { firstKernels } from '../../src/engine/compile-early';
import { DEFAULT_EXPORT } from '../../src/engine/export/settings';
import { blob, CUBE_OBJ, plyOf, useEngine } from '../engine/support';
import { commandLine, left, put, sameBytes, scans, useFolder } from './support';

const engine = useEngine();
const { attempt, voxleaf, gridsOf } = commandLine(engine);
useFolder();

test.each([
  ['cube.obj', 16, { voxels: 16 ** 3 - 14 ** 3 }],
  ['cube.obj --as solid', 16, { voxels: 16 ** 3 }],
  ['far.ply', 37, { voxels: 3 }],
  ['cube.nvdb', 5, { voxels: 5 ** 3 }],
])('with --resolution, the longest side of %s spans %i voxels from 0', async (input, count, expected) => {
  const far = [
    [500000.1, 4e6, 3],
    [500003, 4e6 + 7.7, 3.5],
    [500001, 4e6 + 2, 4],
  ];
  put({ 'cube.obj': CUBE_OBJ, 'far.ply': plyOf(far) });
  if (input === 'cube.nvdb') await voxleaf('build cube.obj --as solid --resolution 12 -o cube.nvdb');
  await voxleaf(`build ${input} --resolution ${count} -o out.voxleaf`);
  await voxleaf('run out.voxleaf -o out.nvdb');
  const [grid] = await gridsOf('out.nvdb');
  expect(grid).toMatchObject(expected);
  expect([grid.indexBounds.min, Math.max(...grid.indexBounds.max)]).toEqual([[0, 0, 0], count - 1]);
});

test('lists may be written as PowerShell passes them on', async () => {
  scans();
  await voxleaf('build a.ply --voxel-size 1,1,2 --origin=0,-1,3 --op pad:-1,1 -o commas.nvdb');
  await voxleaf([
    'build',
    'a.ply',
    '--voxel-size',
    '1 1 2',
    '--origin=0 -1 3',
    '--op',
    'pad:-1 1',
    '-o',
    'spaces.nvdb',
  ]);
  await voxleaf('build a.ply --voxel-size 1 1 2 --origin=0 -1 3 --op pad:-1 1 -o words.nvdb');
  expect(['spaces.nvdb', 'words.nvdb'].map((path) => sameBytes(path, 'commas.nvdb'))).toEqual([true, true]);
});

test('a file that a step names needs no voxel size', async () => {
  scans();
  await voxleaf('build a.ply --voxel-size 0.7 -o a.nvdb');
  await voxleaf('build a.nvdb --op union:b.ply -o both.nvdb');
  const [[first], [both]] = [await gridsOf('a.nvdb'), await gridsOf('both.nvdb')];
  expect([both.voxelSize, both.worldBounds.max[0] > first.worldBounds.max[0] + 6]).toEqual([first.voxelSize, true]);
});

test('an up axis that had to be assumed is shown, and can be given', async () => {
  put({ 'a.ply': plyOf(left) });
  const turned = async (options) => {
    const { stderr } = await voxleaf(`build a.ply --voxel-size 1 ${options} -o a.vdb`);
    return [stderr, (await gridsOf('a.vdb'))[0].metadata.source_up_axis];
  };
  expect(await turned('--up y')).toEqual([expect.stringMatching(/z was assumed.*--source-up y/), 'z']);
  expect(await turned('--up z --source-up y')).toEqual(['', 'y']);
  expect(await turned('')).toEqual(['', undefined]);
});

const projectOf = (sources, grid = {}) => ({
  format: 'voxleaf',
  version: 1,
  sources: sources.map((fileName, id) => ({ kind: 'file', id: `${id}`, name: fileName, fileName, size: 6 })),
  grids: [
    {
      id: 'g',
      inputs: sources.map((_, id) => ({ source: `${id}` })),
      resolution: { kind: 'size', voxelSize: [1, 1, 1] },
      ...grid,
    },
  ],
});

test('two sources of one name each get their own file', async () => {
  mkdirSync('other');
  put({
    'two.json': JSON.stringify(projectOf(['scan.xyz', 'scan.xyz'])),
    'scan.xyz': '0 0 0\n',
    'other/scan.xyz': '5 0 0\n',
  });
  for (const sources of ['--source scan.xyz --source other/scan.xyz', '--source other/scan.xyz']) {
    await voxleaf(`run two.json ${sources} -o out.nvdb`);
    expect(await gridsOf('out.nvdb')).toMatchObject([{ voxels: 2 }]);
  }
  for (const sources of ['', '--source ./scan.xyz'])
    expect((await attempt(`run two.json ${sources} -o out.nvdb`)).stderr).toContain('needs 2 files named scan.xyz');
});

test("a fault in a project's JSON is given by its line", async () => {
  const text = JSON.stringify(projectOf(['scan.xyz'], { band: -1 }), undefined, 2);
  const lineOf = (part) => text.slice(0, text.indexOf(part)).split('\n').length;
  put({ 'value.json': text, 'syntax.json': text.replace('"version": 1,', '"version": 1') });
  expect((await attempt('run value.json -o out.nvdb')).stderr).toMatch(
    new RegExp(`band: .*line ${lineOf('"band"')}, `),
  );
  expect((await attempt('run syntax.json -o out.nvdb')).stderr).toContain(
    `line ${lineOf('"sources"')}, column 3: comma expected`,
  );
});

test('open serves the files that it was given, and no others', async () => {
  put({ 'a b.xyz': '1 2 3', 'private.xyz': '4 5 6' });
  const app = (_, response) => response.writeHead(404).end();
  const server = createServer(withFiles(app, 'key', ['./a b.xyz'])).listen(0, '127.0.0.1');
  using _closing = { [Symbol.dispose]: () => server.close() };
  await once(server, 'listening');
  const get = (path) => fetch(`http://127.0.0.1:${server.address().port}/files/${path}`);
  expect([await (await get('key/')).json(), await (await get('key/0')).text()]).toEqual([['a b.xyz'], '1 2 3']);
  for (const path of ['', 'other/0', 'key/1', 'key/private.xyz']) expect((await get(path)).status, path).toBe(404);
  expect((await attempt('open absent.xyz --no-browser')).stderr).toContain('absent.xyz: cannot be read');
});

test('the kernels that are compiled while a survey is read are those that its .vdb takes', async () => {
  put({ 'a.ply': plyOf(blob(500, [5e5, 4e6, 0])) });
  await voxleaf('build a.ply --voxel-size 1 -o a.las');
  using asked = vi.spyOn(engine.gpu.kernels, 'get');
  const namesOf = (kernels) => new Set(kernels.map(([shader, ...rest]) => JSON.stringify([shader.name, ...rest])));
  const recipe = { grids: [{ resolution: { kind: 'auto' } }], export: { ...DEFAULT_EXPORT, format: 'vdb' } };
  await voxleaf('build a.las -o a.vdb');
  expect(namesOf(asked.mock.calls)).toEqual(namesOf(await firstKernels(recipe, ['points'])));
  asked.mockClear();
  await voxleaf('convert a.vdb a.nvdb');
  expect([...namesOf(asked.mock.calls)]).toEqual(
    expect.arrayContaining([...namesOf(await firstKernels(recipe, ['grids']))]),
  );
});
