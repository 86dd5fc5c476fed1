import { describe, expect, test, vi } from 'vitest';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { prepareExport } from '../../src/engine/export/export';
import { importFiles } from '../../src/engine/import';
import { openInput } from '../../src/engine/open';
import { createStep } from '../../src/engine/steps/step';
import { plyOf, projectOf, sized } from '../engine/support';
import { collect } from '../nvdb/support';
import { useExports, withSteps } from './exporting';

const { engine, exported, spyOnReads } = useExports();

describe('surviving points', () => {
  const line = Array.from({ length: 8 }, (_, x) => [x, 0, 0]);
  const dab = (kind, x) =>
    createStep('edit', {
      edit: { kind, shape: 'cube', radius: 0.5, path: [[x, 0, 0]], ...(kind === 'add' && { color: [1, 2, 3] }) },
    });
  const keep = (from, to) => createStep('clip', { min: [from - 0.1, -9, -9], max: [to + 0.1, 9, 9] });

  test.each([
    ['a dilation', [keep(0, 4), 'dilate:6'], [0, 1, 2, 3, 4]],
    ['a stroke over an erased place', [dab('erase', 3), dab('erase', 6), dab('add', 3)], [0, 1, 2, 4, 5, 7]],
    [
      'strokes that take turns, and a dilation',
      [dab('erase', 1), dab('add', 1), dab('erase', 3), dab('add', 3), dab('erase', 5), 'dilate:6'],
      [0, 2, 4, 6, 7],
    ],
    ['coarser voxels', [keep(1, 4), 'coarsen:4'], [1, 2, 3, 4]],
    [
      'several rounds',
      [keep(0, 5), 'pad:-3,3', keep(2, 7), 'dilate:6', 'refine:2', keep(0, 4.2), 'pad:-4,4'],
      [2, 3, 4],
    ],
    ['nothing that removes them', ['pad:-1,1', 'erode:-1,1', 'dilate:6'], [0, 1, 2, 3, 4, 5, 6, 7]],
  ])('removed points stay away after %s', async (_, steps, expected) => {
    const { bytes, estimatedSize } = await exported(withSteps(await projectOf(line), steps), { format: 'ply' });
    const found = [];
    for await (const { coordinates } of (await openInput({ name: 'out.ply', bytes })).points.batches())
      found.push(...coordinates.xyz.filter((_, at) => at % 3 === 0));
    expect([found, estimatedSize]).toEqual([expected, bytes.length]);
  });

  test('strokes that take turns to erase and add cost no more builds for being many', async () => {
    const project = await projectOf(line);
    const reads = spyOnReads();
    const readsFor = async (pairs) => {
      reads.mockClear();
      const steps = Array.from({ length: pairs }, () => [dab('erase', 3), dab('add', 3)]).flat();
      await exported(withSteps(project, steps), { format: 'ply' });
      return reads.mock.calls.length;
    };
    expect(await readsFor(15)).toBe(await readsFor(2));
  });

  test('steps that are cached are not run again', async () => {
    const { recipe, files } = withSteps(await projectOf(line), ['pad:-1,1', keep(0, 4), 'dilate:6']);
    await using evaluator = new Evaluator(engine);
    (await evaluator.evaluate(recipe, files))[Symbol.dispose]();
    const builds = vi.spyOn(evaluator.cache, 'put');
    using file = await prepareExport(evaluator, { ...recipe, export: { ...recipe.export, format: 'ply' } }, files);
    expect(builds).not.toHaveBeenCalled();
    expect((await collect(file.stream())).includes('element vertex 5\n')).toBe(true);
  });

  test('a hidden grid that was subtracted keeps its points away', async () => {
    const first = await projectOf(line);
    const mask = { name: 'mask.ply', bytes: plyOf(line.slice(2)) };
    const { recipe, files } = await importFiles(first.recipe, [mask], {
      settings: { resolution: sized(1), visible: false },
    });
    const steps = [createStep('difference', { other: recipe.grids[1].id }), 'dilate:26'];
    const project = withSteps({ recipe, files: new Map([...first.files, ...files]) }, steps);
    expect((await exported(project, { format: 'ply' })).bytes.includes('element vertex 2\n')).toBe(true);
  });
});
