import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors';
import { createEngine } from '../../src/engine/engine';
import * as library from '../../src/index';
import { useEngine } from '../engine/support';

const { addStep, changeGrid, changeStep, createStep, EMPTY_RECIPE, moveStep, removeStep } = library;
const engine = useEngine();
const POINTS = Float32Array.of(0, 0, 0, 1, 0, 0, 2, 0, 0, 5, 5, 5);

test.each([
  [
    (cloud) => engine.voxelize(cloud, { voxel_size: 2 }),
    'no parameter "voxel_size". It takes voxelSize, origin, nearest.',
  ],
  [(cloud) => engine.voxelize(cloud, 2), 'the second argument must be an object of options (voxelSize,'],
  [(cloud) => engine.voxelize(cloud, { origin: 0 }), 'voxelize: origin must be an array of three numbers.'],
  [(cloud) => engine.voxelize(Promise.resolve(cloud)), 'the first argument must be a cloud'],
  [(cloud) => engine.filterClasses(cloud, { keep: [2], drop: [7] }), 'must be { keep } or { drop }.'],
  [(_, grid) => engine.dual(grid, { exclude_border: true }), 'It takes interior, excludeBorder.'],
  [(_, grid) => engine.dilate(grid, { neighbors: 6 }), 'no parameter "neighbors"'],
  [(_, grid) => engine.pad(grid, { min: -1 }), 'must be { min, max } or { neighbours }.'],
  [(_, grid) => engine.offset(grid), 'offset: distance must be given.'],
  [(_, grid) => engine.clip(grid, { ...grid.bounds, space: 'voxel' }), 'space must be world or index.'],
  [(_, grid) => engine.union(grid, grid), 'the first argument must be a list of grids.'],
  [(_, grid) => engine.writeVdb(grid, { compression: 'zip' }), 'writeVdb has no parameter "compression"'],
  [() => library.openNvdb(new Uint8Array(9)), 'must be a path, a File or { name, bytes }.'],
  [() => library.inspect('scan.nvdb'), 'inspect: the first argument must be a file, as openNvdb gives it.'],
  [() => library.validate(Promise.resolve()), 'must be a file, as openNvdb gives it.'],
  [() => library.merge(['a.nvdb', 'b.nvdb']), 'must be a list of files, as openNvdb gives them.'],
  [() => library.split({ grids: [] }, { compression: 'zip' }), 'It takes magic, checksum, codec.'],
  [() => library.importFiles(['scan.las']), 'importFiles: the first argument must be a recipe.'],
  [() => library.importFiles(EMPTY_RECIPE, 'scan.las'), 'the second argument must be a list of paths'],
  [() => library.importFiles(EMPTY_RECIPE, [], { voxelSize: 1 }), 'importFiles has no parameter "voxelSize"'],
  [
    () => library.importFiles(EMPTY_RECIPE, [], { settings: { voxelSize: 1 } }),
    'It takes id, name, visible, resolution',
  ],
  [() => library.readProject(), 'readProject: the first argument must be a path'],
  [() => library.writeProject(EMPTY_RECIPE), 'must be the files that importFiles or readProject gives.'],
  [() => library.prepareExport(engine, EMPTY_RECIPE, new Map()), 'the first argument must be an Evaluator.'],
  [
    () => library.prepareExport(new library.Evaluator(engine), EMPTY_RECIPE, new Map(), { format: 'vdb' }),
    'prepareExport has no parameter "format"',
  ],
  [() => createEngine({ budget: 1 }), 'createEngine has no parameter "budget"'],
])('a mistaken call is refused by name: %s', async (call, message) => {
  using cloud = await engine.loadPoints(POINTS);
  using grid = await engine.voxelize(cloud, { voxelSize: 1 });
  const failing = async () => call(cloud, grid);
  await expect(failing).rejects.toThrow(message);
  await expect(failing).rejects.toThrow(InputError);
});

test('every method refuses something that is not its subject', async () => {
  const methods = Object.entries(engine).filter(([, method]) => typeof method === 'function');
  expect(methods.length).toBeGreaterThan(60);
  for (const [name, method] of methods) await expect(async () => method(42), name).rejects.toThrow(InputError);
});

test('a lattice serves as options, and so does one object for a whole job', async () => {
  const job = { signal: new AbortController().signal, onProgress() {} };
  using cloud = await engine.loadPoints(POINTS, job);
  using first = await engine.voxelize(cloud, { ...job, voxelSize: 2, origin: [0.25, 0, 0] });
  using second = await engine.voxelize(cloud, first.lattice);
  expect(second.lattice).toEqual(first.lattice);
  using coarse = await engine.coarsen(second, job);
  expect(coarse.lattice.voxelSize).toEqual([4, 4, 4]);
});

test('a change to a recipe refuses an id that is not there, where it would change nothing', () => {
  const step = createStep('dilate');
  const recipe = addStep({ ...EMPTY_RECIPE, grids: [{ id: 'a', name: 'scan', steps: [] }] }, 'a', step);
  expect(removeStep(recipe, 'a', step.id).grids[0].steps).toEqual([]);
  for (const change of [addStep, changeGrid, changeStep, moveStep, removeStep])
    expect(() => change(recipe, 'scan', step.id)).toThrow('No grid has the id "scan"');
  for (const change of [changeStep, moveStep, removeStep])
    expect(() => change(recipe, 'a', 0)).toThrow('No step of the grid has the id "0"');
  expect(() => createStep('dilation')).toThrow('There is no step "dilation".');
});
