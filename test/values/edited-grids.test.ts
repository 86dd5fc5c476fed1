import { describe, expect, test } from 'vitest';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { importFiles } from '../../src/engine/import';
import { EMPTY_RECIPE } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { blob, exported as exportedBy, exportedAfresh, projectOf, sized, useEngine } from '../engine/support';
import { withSteps } from './exporting';

const engine = useEngine();
const frame = { voxelSize: [1, 1, 1], origin: [0, 0, 0] };
const edit = (edit) => createStep('edit', { edit });
const taking = (region) => [{ mode: 'add', region, frame }];
const viewProjection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1];
const LASSO = taking({
  shape: 'polygon',
  viewProjection,
  points: [
    [2, 1],
    [11, 4],
    [5, 10],
  ],
});
const CROP = edit({ kind: 'crop', min: [1, 0, 2], max: [9, 10, 20], frame });
const WALL = edit({ kind: 'delete', selection: taking({ shape: 'box', min: [5, -1, -1], max: [6, 20, 20] }) });
const DAB = { shape: 'sphere', radius: 3, path: [[3, 3, 6]], frame };

const project = async (steps, size) => withSteps(await projectOf(blob(4000), { resolution: sized(size) }), steps);
const file = ({ recipe, files }, settings, device = engine) => exportedAfresh(device, recipe, files, settings);
/** A row for each voxel, with all its channels. */
const table = async (...given) => (await file(given[0], { format: 'csv' }, given[1])).toString().trim().split('\n');

async function ofSurvivors(edited, size) {
  const input = { name: 'scan.ply', bytes: await file(edited, { format: 'ply' }) };
  return importFiles(EMPTY_RECIPE, [input], { settings: { resolution: sized(size) } });
}

describe.each([0.7, 2.3])('edits that were made at size 1, at size %f', (size) => {
  test.each([
    ['a lasso and a crop', [edit({ kind: 'delete', selection: LASSO }), CROP]],
    ['a filter between strokes', [edit({ ...DAB, kind: 'erase' }), 'clip:0,0,0,12,12,8', 'keep-classes:2', CROP]],
    [
      'paint and a move',
      [
        edit({ ...DAB, kind: 'paint', color: [9, 250, 7] }),
        edit({ kind: 'move', selection: LASSO, offset: [2, 0, 3] }),
      ],
    ],
    [
      'what a cut leaves connected',
      [WALL, edit({ kind: 'keep', selection: taking({ shape: 'connected', seed: [2, 5, 5] }) })],
    ],
  ])('%s give the grid of the surviving points', async (_, steps) => {
    const edited = await project(steps, size);
    const rows = await table(edited);
    expect(rows.length).toBeGreaterThan(20);
    expect(rows).toEqual(await table(await ofSurvivors(edited, size)));
  });
});

test('a point grid has only the surviving points', async () => {
  const edited = await project([WALL], 2.3);
  const sizeOf = async (project) => (await file(project, { type: 'points' })).length;
  expect(await sizeOf(edited)).toBe(await sizeOf(await ofSurvivors(edited, 2.3)));
});

test('a grid that was moved first is edited where it then lies', async () => {
  const shifted = edit({ kind: 'crop', min: [101, 0, 2], max: [109, 10, 20], frame });
  expect(await table(await project(['translate:100,0,0', shifted], 2.3))).toEqual(
    await table(await project([CROP, 'translate:100,0,0'], 2.3)),
  );
});

test('added voxels stay beside those of the points, and edits give the same one by one as together', async () => {
  const apart = edit({ ...DAB, kind: 'add', radius: 0.5, path: [[30, 3, 3]], color: [1, 2, 3] });
  const steps = [
    WALL,
    apart,
    edit({ kind: 'move', selection: [{ mode: 'add', region: LASSO[0].region }], offset: [0, 0, 2] }),
    edit({ ...DAB, kind: 'erase' }),
  ];
  const rows = await table(await project(steps, 2.3));
  // Only the added voxel has no class, which a last column tells.
  const [header, ...others] = await table(await project(steps.toSpliced(1, 1), 2.3));
  const expected = [`${header},class_known`, ...others.map((row) => `${row},1`)];
  expect(rows.filter((row) => !expected.includes(row))).toEqual([expect.stringMatching(/,13,1,1,0,1,2,3,0,0$/)]);
  expect(rows).toHaveLength(expected.length + 1);

  await using evaluator = new Evaluator(engine);
  const start = await project([], 2.3);
  let bytes;
  for (const count of [1, 2, 3, 4]) {
    const { recipe, files } = withSteps(start, steps.slice(0, count));
    bytes = await exportedBy(evaluator, recipe, files, { format: 'csv' });
  }
  expect(bytes.toString().trim().split('\n')).toEqual(rows);
});

describe('points that do not fit the GPU', () => {
  const small = useEngine({ memoryBudget: 2 ** 23 });

  test('give the same grid', async () => {
    const steps = [
      WALL,
      edit({ kind: 'fill', color: [4, 5, 6], selection: taking({ shape: 'connected', seed: [2, 5, 5] }) }),
    ];
    const edited = withSteps(await projectOf(blob(150_000), { resolution: sized(2.3) }), steps);
    await using evaluator = new Evaluator(small);
    using evaluation = await evaluator.evaluate(edited.recipe, edited.files);
    expect(evaluation.grids[0].cloud).toBeUndefined();
    expect(await table(edited, small)).toEqual(await table(edited));
  });
});
