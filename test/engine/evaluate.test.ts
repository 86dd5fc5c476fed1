import { describe, expect, test, vi } from 'vitest';
import { addStep, changeGrid, changeStep, moveStep, removeGrid } from '../../src/engine/changes';
import { openDevice } from '../../src/engine/device';
import { ResultCache } from '../../src/engine/evaluate/cache';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { record, redo, startHistory, undo } from '../../src/engine/history';
import { sampleRecipe } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { parseStep } from '../../src/engine/steps/text';
import { blob, cellsOf, exported, exportedAfresh, projectOf, setOf, sized, useEngine, voxelSet } from './support';

const engine = useEngine();
const rows = blob();
const dab = (path, radius = 2) => createStep('edit', { edit: { kind: 'erase', shape: 'cube', radius, path: [path] } });

async function voxelsOf(recipe, files) {
  await using evaluator = new Evaluator(engine);
  using evaluation = await evaluator.evaluate(recipe, files);
  return await voxelSet(engine, evaluation.grids[0].grid);
}

/** How many times `work` makes the GPU submit. */
async function submissions(work) {
  await engine.gpu.idle();
  const before = engine.gpu.commands.submission;
  await work();
  return engine.gpu.commands.submission - before;
}

describe('a recipe', () => {
  test('applies its steps in order, and skips those that are off', async () => {
    const steps = ['pad:0,0,0,2,0,0', 'clip:0,0,0,1,9,9'].map(parseStep);
    const { recipe, files, id } = await projectOf([[0, 0, 0]], { steps });
    expect(await voxelsOf(recipe, files)).toEqual(new Set(['0,0,0', '1,0,0']));
    expect(await voxelsOf(moveStep(recipe, id, steps[1].id, 0), files)).toEqual(new Set(['0,0,0', '1,0,0', '2,0,0']));
    expect(await voxelsOf(changeStep(recipe, id, steps[0].id, { enabled: false }), files)).toEqual(new Set(['0,0,0']));
  });

  test('tells of skipped points and of empty results', async () => {
    const { recipe, files } = await projectOf(
      [
        [0, 0, 0],
        [NaN, 0, 0],
      ],
      { steps: [parseStep('erode:-1,1')] },
    );
    await using evaluator = new Evaluator(engine);
    using evaluation = await evaluator.evaluate(recipe, files);
    expect(evaluation.notices).toEqual([
      'scan.ply: Skipped 1 invalid or non-finite point.',
      'scan: The steps left no voxels.',
    ]);
    expect(evaluation.sources).toMatchObject([{ points: 1, skipped: 1 }]);
  });

  test('refuses a grid that is combined with itself, and forgets steps with a removed grid', async () => {
    const { recipe, files, id } = await projectOf(rows);
    const twin = { ...recipe.grids[0], id: 'twin', steps: [createStep('union', { other: id })] };
    const circular = addStep({ ...recipe, grids: [...recipe.grids, twin] }, id, createStep('union', { other: 'twin' }));
    await expect(voxelsOf(circular, files)).rejects.toThrow('is combined with itself');
    expect(await voxelsOf(removeGrid(circular, 'twin'), files)).toEqual(setOf(cellsOf(rows)));
  });

  test('keeps an edit when the voxel size changes, in point grids too', async () => {
    const { recipe, files, id } = await projectOf(
      [
        [0, 0, 0],
        [0.4, 0, 0],
        [9, 0, 0],
      ],
      { steps: [dab([0, 0, 0])] },
    );
    const finer = changeGrid(recipe, id, { resolution: sized(0.5) });
    const alone = await projectOf([[9, 0, 0]], { resolution: sized(0.5) });
    const settings = { type: 'points' };
    const expected = await exportedAfresh(engine, alone.recipe, alone.files, settings);
    expect((await exportedAfresh(engine, finer, files, settings)).equals(expected)).toBe(true);
    await expect(exportedAfresh(engine, addStep(finer, id, createStep('pad')), files, settings)).rejects.toThrow(
      'A point grid cannot follow the step Pad, which adds voxels',
    );
  });

  test('has a sample that is the same every time', async () => {
    await using evaluator = new Evaluator(engine);
    using evaluation = await evaluator.evaluate(sampleRecipe(), new Map());
    using again = await engine.loadPoints((await import('../../src/index')).sampleIsland());
    expect(evaluation.sources[0].points).toBeGreaterThan(200_000);
    expect([again.pointCount, again.bounds]).toEqual([evaluation.sources[0].points, evaluation.sources[0].bounds]);
    expect([...(await engine.countClasses(again)).keys()].sort()).toEqual([2, 5, 6, 9]);
  });
});

describe('the cache', () => {
  test('gives undo and redo the same bytes, and does no work for them', async () => {
    const { recipe, files, id } = await projectOf(rows);
    await using evaluator = new Evaluator(engine);
    const changes = [
      (last) => addStep(last, id, parseStep('pad:-1,1')),
      (last) => addStep(last, id, dab([5, 5, 5])),
      (last) => changeGrid(last, id, { resolution: sized(0.5) }),
    ];
    let history = startHistory(recipe);
    const bytes = () => exported(evaluator, history.present.recipe, files);
    const seen = [await bytes()];
    for (const change of changes) {
      history = record(history, change(history.present.recipe), 'Change');
      seen.push(await bytes());
      expect(seen.at(-1).equals(seen.at(-2))).toBe(false);
    }
    for (const index of [2, 1, 0]) {
      history = undo(history);
      const work = () => evaluator.evaluate(history.present.recipe, files).then((result) => result[Symbol.dispose]());
      expect(await submissions(work)).toBe(0);
      expect((await bytes()).equals(seen[index])).toBe(true);
      expect((await exportedAfresh(engine, history.present.recipe, files)).equals(seen[index])).toBe(true);
    }
    history = redo(history);
    expect((await bytes()).equals(seen[1])).toBe(true);
  });

  test('makes the thousandth stroke as much work as the first, on the GPU and on the host', async () => {
    const { recipe, files, id } = await projectOf(rows);
    await using evaluator = new Evaluator(engine);
    const evaluate = (next) => evaluator.evaluate(next, files).then((result) => result[Symbol.dispose]());
    let looks = 0;
    const watched = (step) => new Proxy(step, { get: (target, key) => (looks++, target[key]) });
    const costOfStroke = async (before) => {
      await evaluate(before);
      using lookUps = vi.spyOn(ResultCache.prototype, 'child');
      looks = 0;
      const submitted = await submissions(() => evaluate(addStep(before, id, watched(dab([3, 3, 3])))));
      return { submitted, looks, lookUps: lookUps.mock.calls.length };
    };
    const steps = Array.from({ length: 999 }, (_, at) => watched(dab([at % 12, 11, 11], 0.5)));
    const first = await costOfStroke(recipe);
    expect(Math.min(...Object.values(first))).toBeGreaterThan(0);
    expect(await costOfStroke(changeGrid(recipe, id, { steps }))).toEqual(first);
  });

  test('starts the steps again when the grid that one of them uses has changed', async () => {
    const { recipe, files, id } = await projectOf(rows, { steps: [createStep('difference', { other: 'cutter' })] });
    const cutter = { ...recipe.grids[0], id: 'cutter', visible: false, steps: [parseStep('clip:0,0,0,3,3,3')] };
    const before = { ...recipe, grids: [...recipe.grids, cutter] };
    const stroked = addStep(before, id, dab([9, 9, 9]));
    const after = addStep(addStep(stroked, 'cutter', parseStep('pad:0,1')), id, dab([9, 2, 9]));
    await using evaluator = new Evaluator(engine);
    for (const next of [before, stroked, after]) {
      using evaluation = await evaluator.evaluate(next, files);
      expect(await voxelSet(engine, evaluation.grids[0].grid)).toEqual(await voxelsOf(next, files));
      expect(evaluation.grids[0].steps.map(({ stepId }) => stepId)).toEqual(next.grids[0].steps.map((step) => step.id));
    }
  });

  test('stays within its bytes', async () => {
    const { recipe, files, id } = await projectOf(rows);
    await using evaluator = new Evaluator(engine, { cacheBytes: 40_000 });
    const live = [];
    for (let step = 0; step < 12; step++) {
      (await evaluator.evaluate(changeGrid(recipe, id, { resolution: sized(1 + step / 100) }), files))[
        Symbol.dispose
      ]();
      live.push(engine.memory.liveBytes);
    }
    expect(live[1]).toBeGreaterThan(live[0]);
    expect(live[11]).toBe(live[7]);
  });

  test('computes channels only when something needs them', async () => {
    const { recipe, files, id } = await projectOf(rows);
    await using evaluator = new Evaluator(engine);
    const names = async (next, channels) => {
      using evaluation = await evaluator.evaluate(next, files, { channels });
      return evaluation.grids[0].grid.channels.map(({ name }) => name);
    };
    expect(await names(recipe, 'cached')).toEqual([]);
    expect(await names(addStep(recipe, id, createStep('leastPoints')), 'cached')).toEqual(['count']);
    expect(await names(recipe, 'all')).toEqual(['count', 'color', 'class']);
    expect(await names(recipe, 'cached')).toEqual(['count', 'color', 'class']);
  });
});

describe('a memory budget', () => {
  const many = blob(150_000);

  test('streams a cloud that is past it, to the same bytes', async () => {
    const { recipe, files } = await projectOf(many, { steps: ['drop-classes:6', 'least-points:40'].map(parseStep) });
    await using small = await openDevice({ device: engine.gpu.device, memoryBudget: 10 * 2 ** 20 });
    for (const settings of [{}, { format: 'ply' }, { format: 'ply', points: 'centres' }]) {
      const streamed = await exportedAfresh(small, recipe, files, settings);
      expect(streamed.equals(await exportedAfresh(engine, recipe, files, settings))).toBe(true);
    }
    await using evaluator = new Evaluator(small);
    using evaluation = await evaluator.evaluate(recipe, files);
    expect(evaluation.sources[0].streamed).toBe(true);
  });

  test('previews such a cloud from a sample, and never exports that', async () => {
    const { recipe, files } = await projectOf(many, { resolution: sized(0.25) });
    await using small = await openDevice({ device: engine.gpu.device, memoryBudget: 10 * 2 ** 20 });
    await using evaluator = new Evaluator(small);
    using preview = await evaluator.evaluate(recipe, files, { previews: true });
    using exact = await evaluator.evaluate(recipe, files);
    expect([preview, exact].map(({ grids }) => grids[0].isPreview)).toEqual([true, undefined]);
    expect(exact.grids[0].grid.voxelCount).toBe(cellsOf(many, 0.25).length);
    expect(preview.grids[0].grid.voxelCount).toBeLessThan(exact.grids[0].grid.voxelCount);
  });

  test('names a voxel size that fits it, steps included', async () => {
    const { recipe, files, id } = await projectOf(rows, { resolution: sized(0.001), steps: [parseStep('refine:16')] });
    await using small = await openDevice({ device: engine.gpu.device, memoryBudget: 2 ** 20 });
    await using evaluator = new Evaluator(small);
    const error = await evaluator.evaluate(recipe, files).catch((thrown) => thrown);
    expect(error.message).toMatch(/A voxel size of [\d.]+ fits\.$/);
    using evaluation = await evaluator.evaluate(
      changeGrid(recipe, id, { resolution: sized(error.suggestedSize[0]) }),
      files,
    );
    expect(evaluation.grids[0].grid.voxelCount).toBe(16 ** 3 * cellsOf(rows, error.suggestedSize[0]).length);
  });
});
