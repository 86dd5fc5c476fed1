import { describe, expect, test } from 'vitest';
import { addStep, changeGrid, changeStep, moveStep, removeGrid } from '../../src/project/changes';
import { openDevice } from '../../src/project/device';
import { Evaluator } from '../../src/project/evaluate/evaluator';
import { record, redo, startHistory, undo } from '../../src/project/history';
import { importFiles } from '../../src/project/import';
import { densityResolution, EMPTY_RECIPE, sampleRecipe } from '../../src/project/recipe';
import { createStep, STEP_NAMES } from '../../src/project/steps/step';
import { parseStep } from '../../src/project/steps/text';
import {
  blob,
  cellsOf,
  CUBE_OBJ,
  exported,
  exportedAfresh,
  plyOf,
  projectOf,
  setOf,
  sized,
  useEngine,
  voxelSet,
} from './support';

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

  test('can use every step', async () => {
    const cube = Array.from({ length: 216 }, (_, at) => [
      at % 6,
      Math.floor(at / 6) % 6,
      Math.floor(at / 36),
      0,
      0,
      0,
      2,
    ]);
    const first = await projectOf([...cube, [0, 0, 0, 0, 0, 0, 2], [20, 20, 20, 0, 0, 0, 7]]);
    const other = {
      name: 'other.ply',
      bytes: plyOf([
        [0, 0, 0],
        [30, 0, 0],
      ]),
    };
    const second = await importFiles(first.recipe, [other], {
      settings: { id: 'other', visible: false, resolution: sized(1) },
    });
    const expected = {
      'pad:-1,0': 343 + 8,
      'erode:0,1': 125,
      dual: 343 + 8,
      'dilate:6': 432 + 7,
      'erode:6': 64,
      open: 216,
      close: 217,
      hollow: 152 + 1,
      'coarsen:2,3,1': 36 + 1,
      refine: 217 * 8,
      'resample:0.3333333333333333': 217 * 27,
      'keep-classes:7': 1,
      'drop-classes:7,18': 216,
      'least-points:2': 1,
      'remove-islands:2': 216,
      'clip:0,0,0,1,1,1,index': 8,
      'union:other': 218,
      'prune:other': 1,
      'difference:other': 216,
      'edit:{"kind":"erase","shape":"cube","radius":1.5,"path":[[2,2,2]]}': 217 - 27,
    };
    expect(Object.keys(expected).map((text) => parseStep(text).op)).toEqual(STEP_NAMES);
    await using evaluator = new Evaluator(engine);
    const files = new Map([...first.files, ...second.files]);
    for (const [text, voxels] of Object.entries(expected)) {
      using evaluation = await evaluator.evaluate(addStep(second.recipe, first.id, parseStep(text)), files);
      expect(
        evaluation.grids.map(({ grid, steps }) => [grid.voxelCount, steps[0].voxels]),
        text,
      ).toEqual([[voxels, voxels]]);
    }
  });

  test('builds in each mode', async () => {
    const points = await projectOf([[2.25, 3.25, -4.25]]);
    const cube = await importFiles(EMPTY_RECIPE, [{ name: 'cube.obj', bytes: Buffer.from(CUBE_OBJ) }]);
    await using evaluator = new Evaluator(engine);
    const build = async ({ recipe, files }, change) => {
      const changed = changeGrid(recipe, recipe.grids[0].id, { resolution: sized(1), ...change });
      using evaluation = await evaluator.evaluate(changed, files);
      const { voxelCount, volume, worldBounds } = evaluation.grids[0].grid;
      return { voxelCount, volume, worldBounds };
    };
    expect((await build(points, { mode: 'nearest' })).voxelCount).toBe(8);
    expect((await build(points, { mode: 'coordinates', resolution: sized(10) })).worldBounds.min).toEqual([
      15, 25, -45,
    ]);
    expect((await build(points, { mode: 'spheres', band: 2 })).volume).toEqual({
      volumeClass: 'levelSet',
      background: 2,
    });
    await expect(build(points, { mode: 'solid' })).rejects.toThrow('scan.ply: has no faces');
    expect((await build(cube, {})).voxelCount).toBe(1000 - 512);
    expect((await build(cube, { mode: 'points' })).voxelCount).toBe(8);
    expect((await build(cube, { mode: 'solid' })).voxelCount).toBe(729);
    expect((await build(cube, { mode: 'sdf' })).volume).toEqual({ volumeClass: 'levelSet', background: 3 });
  });

  test('searches for a density, and tells what it reached', async () => {
    const { recipe, files } = await projectOf(rows, { resolution: densityResolution(20) });
    await using evaluator = new Evaluator(engine);
    using evaluation = await evaluator.evaluate(recipe, files, { channels: ['count'] });
    const [{ grid, mostPointsInVoxel }] = evaluation.grids;
    expect(Math.max(...(await engine.readChannel(grid, 'count')))).toBe(mostPointsInVoxel);
    expect(Math.abs(mostPointsInVoxel - 20)).toBeLessThanOrEqual(1);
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

  test('makes the thousandth stroke as much work as the first', async () => {
    const { recipe, files, id } = await projectOf(rows);
    await using evaluator = new Evaluator(engine);
    const evaluate = (next) => evaluator.evaluate(next, files).then((result) => result[Symbol.dispose]());
    const costOfStroke = async (before) => {
      await evaluate(before);
      return submissions(() => evaluate(addStep(before, id, dab([3, 3, 3]))));
    };
    const steps = Array.from({ length: 999 }, (_, at) => dab([at % 12, 11, 11], 0.5));
    const first = await costOfStroke(recipe);
    expect(first).toBeGreaterThan(0);
    expect(await costOfStroke(changeGrid(recipe, id, { steps }))).toBe(first);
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
