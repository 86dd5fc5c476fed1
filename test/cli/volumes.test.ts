import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { CUBE_OBJ, exportedAfresh, useEngine } from '../engine/support';
import { commandLine, put, useFolder } from './support';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
useFolder();

const RED_CUBE = CUBE_OBJ.replaceAll(/^v .*/gm, '$& 1 0 0');
const openedAlone = (path) => importFiles(EMPTY_RECIPE, [path], { separate: 'volumes' });

test.each(['solid', 'udf', 'sdf'])('the page joins a %s and its colours as the command line does', async (mode) => {
  put({ 'cube.obj': RED_CUBE });
  await voxleaf(`build cube.obj --as ${mode} --voxel-size 1 -o cube.vdb`);
  await voxleaf('build cube.vdb --preset channels -o built.nvdb');
  const { recipe, files } = await openedAlone('cube.vdb');
  expect(recipe.grids.map(({ inputs }) => inputs.length)).toEqual([1]);
  const bytes = await exportedAfresh(engine, recipe, files, { preset: 'channels' });
  expect(bytes.equals(readFileSync('built.nvdb'))).toBe(true);
});

test('each volume of a batch keeps its own colours', async () => {
  put({ 'a.obj': RED_CUBE, 'b.obj': CUBE_OBJ, 'c.obj': RED_CUBE });
  await voxleaf('build a.obj b.obj c.obj --batch --as sdf --voxel-size 1 -o cubes.vdb');
  const { recipe } = await openedAlone('cubes.vdb');
  expect(recipe.grids.map(({ name, inputs }) => [name, inputs.map(({ grid }) => grid)])).toEqual([
    ['surface', [0, 1]],
    ['surface_2', [2]],
    ['surface_3', [3, 4]],
  ]);
});
