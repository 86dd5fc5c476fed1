import { expect, test } from 'vitest';
import { addStep, changeGrid } from '../../src/engine/changes';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { recipeFromJson, recipeToJson } from '../../src/engine/file/schema';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { createLattice } from '../../src/model/lattice';
import { collect } from '../nvdb/support';
import { gridOfRows } from '../support/channels';
import { useEngine } from './support';

const engine = useEngine();

/** A file with one voxel in each field, which are given as `name: [value, voxelSize]`. */
async function volume(file, fields, voxel = [0, 0, 0]) {
  using stack = new DisposableStack();
  const grids = [];
  for (const [name, [value, size = 1]] of Object.entries(fields)) {
    const unit = stack.use(
      await gridOfRows(engine.gpu, [{ voxel, value }], { own: { semantic: 'fog', background: 0 } }),
    );
    grids.push({ name, grid: stack.use(unit.with({ lattice: createLattice(size) })) });
  }
  return { name: file, bytes: await collect(engine.writeVdb(grids, { type: 'density' })) };
}

async function fieldsOf(recipe, files) {
  await using evaluator = new Evaluator(engine);
  using evaluation = await evaluator.evaluate(recipeFromJson(recipeToJson(recipe)), files);
  const fields = {};
  for (const { name, grid } of evaluation.fields)
    fields[name] = [...(await engine.readChannel(grid, 'value')), grid.lattice.voxelSize[0]];
  return { fields, shown: evaluation.grids.map(({ field }) => field) };
}

const SMOKE = { density: [0.5], temperature: [1500, 2] };

test('the grids of a file are fields with their own values and voxel sizes', async () => {
  const { recipe, files } = await importFiles(EMPTY_RECIPE, [await volume('a.vdb', SMOKE)]);
  expect(await fieldsOf(recipe, files)).toEqual({
    fields: { density: [0.5, 1], temperature: [1500, 2] },
    shown: ['density'],
  });
  const other = changeGrid(recipe, recipe.grids[0].id, { shownField: 'temperature' });
  expect((await fieldsOf(other, files)).shown).toEqual(['temperature']);
});

test('a step acts on every field, or on those chosen', async () => {
  const { recipe, files } = await importFiles(EMPTY_RECIPE, [await volume('a.vdb', SMOKE)]);
  const [{ id }] = recipe.grids;
  const pad = () => createStep('pad', { min: 0, max: [1, 0, 0] });
  const padded = addStep(changeGrid(addStep(recipe, id, pad()), id, { chosenFields: ['density'] }), id, pad());
  expect((await fieldsOf(padded, files)).fields).toEqual({ density: [0.5, 0.5, 0.5, 1], temperature: [1500, 1500, 2] });
  await expect(fieldsOf(addStep(recipe, id, { ...pad(), fields: ['heat'] }), files)).rejects.toThrow(
    'has "density", "temperature"',
  );
});

test('files join field by field, as inputs and in a union, and mix no two quantities', async () => {
  const [a, b] = [await volume('a.vdb', SMOKE), await volume('b.vdb', { flame: [7], density: [0.25] }, [3, 0, 0])];
  const wanted = { density: [0.5, 0.25, 1], temperature: [1500, 2], flame: [7, 1] };
  const joined = await importFiles(EMPTY_RECIPE, [a, b]);
  expect((await fieldsOf(joined.recipe, joined.files)).fields).toEqual(wanted);

  const first = await importFiles(EMPTY_RECIPE, [a]);
  const { recipe, files } = await importFiles(first.recipe, [b], { settings: { visible: false } });
  const united = addStep(recipe, recipe.grids[0].id, createStep('union', { other: recipe.grids[1].id }));
  expect((await fieldsOf(united, new Map([...first.files, ...files]))).fields).toEqual(wanted);
});
