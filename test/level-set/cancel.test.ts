import { expect, test, vi } from 'vitest';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { changeGrid } from '../../src/engine/changes';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { CUBE_OBJ, exported, sized, useEngine } from '../engine/support';

const engine = useEngine();

/** Submissions so small that a cube's passes take many. */
const FEW_STEPS = 2 ** 14;

test.each([
  ['nearest.visitRows', 0.125, []],
  ['redistance.solve', 0.5, [createStep('offset', { distance: 3 })]],
])('cancelling in %s leaves most of it unqueued, and pacing changes no byte', async (kernel, size, steps) => {
  const { commands } = engine.gpu;
  const imported = await importFiles(EMPTY_RECIPE, [{ name: 'cube.obj', bytes: Buffer.from(CUBE_OBJ) }]);
  const recipe = changeGrid(imported.recipe, imported.recipe.grids[0].id, {
    resolution: sized(size),
    mode: 'sdf',
    steps,
  });
  const fresh = () => new Evaluator(engine, { cacheBytes: 0 });
  await using unpaced = fresh();
  const expected = await exported(unpaced, recipe, imported.files);

  using stack = new DisposableStack();
  stack.adopt(commands.stepsPerSubmission, (usual) => (commands.stepsPerSubmission = usual));
  commands.stepsPerSubmission = FEW_STEPS;
  const dispatch = commands.dispatch.bind(commands);
  let [count, controller] = [0, new AbortController()];
  stack.use(
    vi.spyOn(commands, 'dispatch').mockImplementation((...args) => {
      if (args[0].label === kernel && ++count === 1) controller.abort();
      dispatch(...args);
    }),
  );
  await using paced = fresh();
  expect((await exported(paced, recipe, imported.files)).equals(expected)).toBe(true);
  const whole = count;

  [count, controller] = [0, new AbortController()];
  await using cancelled = fresh();
  await expect(cancelled.evaluate(recipe, imported.files, { signal: controller.signal })).rejects.toThrow(/abort/);
  expect(count).toBeLessThan(whole / 2);
});
