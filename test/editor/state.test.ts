import { beforeEach, expect, test } from 'vitest';
import { parseNumber } from '../../src/editor/controls/parse-number';
import { inUnits } from '../../src/editor/panels/clip-units';
import { modesFor, obstacleTo } from '../../src/editor/panels/offers';
import { remove } from '../../src/editor/panels/removal';
import { hasWork } from '../../src/editor/session/opening';
import { change, undo } from '../../src/editor/state/changes';
import { setPadding } from '../../src/editor/state/grid-changes';
import { useMessages } from '../../src/editor/state/messages';
import { recipeOf, useEditor } from '../../src/editor/state/store';
import { onTrial } from '../../src/editor/state/trial';
import { statusOf, useSaving } from '../../src/editor/storage/status';
import { titleOf } from '../../src/editor/storage/title';
import { ToolQueue } from '../../src/editor/tools/queue';
import { centreNear, voxelsAlong, wayOf } from '../../src/editor/tools/space';
import { useTools } from '../../src/editor/tools/store';
import { addStep, changeGrid, removeGrid } from '../../src/engine/changes';
import { startHistory } from '../../src/engine/history';
import { labelOf } from '../../src/engine/labels';
import { createGrid, EMPTY_RECIPE, sampleRecipe } from '../../src/engine/recipe';
import { createStep, definitionOf, STEP_NAMES } from '../../src/engine/steps/step';
import { createLattice } from '../../src/model/lattice';

/** A grid for each file, all of one name. */
function projectOf(...names) {
  const sources = names.map((name, at) => ({ kind: 'file', id: `source ${at}`, name, fileName: name, size: 1 }));
  const grids = sources.map(({ id }, at) => createGrid({ id: `grid ${at}`, name: 'z', inputs: [{ source: id }] }));
  return { ...EMPTY_RECIPE, sources, grids };
}

beforeEach(() => {
  useEditor.setState({ history: startHistory(projectOf('a.vdb', 'b.vdb')) });
  useMessages.setState([], true);
});

test('a change on trial is taken back without a trace, and leaves what else has changed', () => {
  change((recipe) => ({ ...recipe, up: 'y' }), 'Up');
  undo();
  const { history } = useEditor.getState();
  const takeBack = onTrial(() => {
    setPadding('max', parseNumber('Pad max', '2'));
    useTools.setState({ size: 9, shape: 'cube' });
  });
  useTools.setState({ shape: 'sphere', size: 11 });
  expect(recipeOf().grids[0].steps).toHaveLength(1);
  takeBack();
  expect(useEditor.getState().history).toBe(history);
  expect(useTools.getState().size).toBe(11);
});

test('an edit is unsaved from the moment that it is made, while it waits for the GPU', async () => {
  let finishBuilding;
  const queue = new ToolQueue({ built: () => new Promise((resolve) => (finishBuilding = resolve)) });
  useSaving.setState({ outcome: 'saved' });
  queue.addWhenBuilt(() => {});
  queue.expectEdit();
  await expect.poll(() => finishBuilding).toBeDefined();
  expect(statusOf(useSaving.getState())).toBe('saving');
  finishBuilding();
  await expect.poll(() => statusOf(useSaving.getState())).toBe('saved');
});

test('the sample is work as soon as anything about it has changed', () => {
  const sample = sampleRecipe();
  const { id } = sample.grids[0];
  expect([EMPTY_RECIPE, sample].map(hasWork)).toEqual([false, false]);
  const changed = [addStep(sample, id, createStep('dilate')), changeGrid(sample, id, { resolution: { kind: 'auto' } })];
  expect(changed.map(hasWork)).toEqual([true, true]);
});

test('autosaves are named for their files, and grids of one name by their files or numbers', () => {
  expect(titleOf(projectOf('a.vdb'))).toBe('a.vdb');
  expect(titleOf(projectOf('a', 'b', 'c', 'd'))).toBe('a, b and 2 more');
  const recipe = projectOf('a.vdb', 'b.vdb', 'b.vdb');
  expect(recipe.grids.map(({ id }) => labelOf(recipe, id))).toEqual(['z (a.vdb)', 'z (2)', 'z (3)']);
});

test('removing a grid says which steps went with it, and can put them back', () => {
  change((recipe) => addStep(recipe, 'grid 0', createStep('union', { other: 'grid 1' })), 'Union');
  const before = recipeOf();
  remove('b', (recipe) => removeGrid(recipe, 'grid 1'), 'Remove grid');
  const [{ text, actions }] = useMessages.getState();
  expect(text).toBe('Removed b, and with it the step Union of z.');
  actions[0].run();
  expect(recipeOf()).toBe(before);
});

test('a crop keeps its voxels when its units change', () => {
  const grid = { lattice: createLattice(0.5, [100, 0, 0]) };
  const inWorld = { min: [100.9, -1, 0], max: [103.2, 1, 0], space: 'world' };
  const inIndices = inUnits(inWorld, 'index', grid);
  expect(inIndices).toEqual({ min: [2, -2, 0], max: [6, 2, 0], space: 'index' });
  expect(inUnits(inIndices, 'world', grid)).toEqual({
    min: [100.75, -1.25, -0.25],
    max: [103.25, 1.25, 0.25],
    space: 'world',
  });
});

test('only the modes and steps that can do something for a source are offered', () => {
  const [grid] = recipeOf().grids;
  const summaryOf = (kind, hasFaces) => ({
    sources: [{ id: 'source 0', kind, hasFaces }],
    grids: [{ id: grid.id, base: { channels: [] } }],
  });
  const [volume, cloud, mesh] = [summaryOf('grids', false), summaryOf('points', false), summaryOf('mesh', true)];
  expect(modesFor(grid, volume)).toEqual(['auto']);
  expect(modesFor(grid, cloud)).toContain('spheres');
  expect(modesFor(grid, cloud)).not.toContain('solid');
  expect(modesFor(grid, mesh)).toEqual(expect.arrayContaining(['points', 'solid']));
  const needsPoints = STEP_NAMES.filter((op) => obstacleTo(op, grid, mesh)).map((op) => definitionOf(op).label);
  expect(needsPoints).toContain('Least points');
  expect(needsPoints).not.toContain('Dilate');
  expect(STEP_NAMES.filter((op) => obstacleTo(op, grid, cloud))).toEqual([]);
});

test('tools find the voxels of a grid that has been turned and scaled', () => {
  const placement = { matrix: [0, -2, 0, 2, 0, 0, 0, 0, 2], translation: [10, 0, 0] };
  const space = { lattice: createLattice(1, [0, 0, 0]), placement };
  expect(centreNear(space, [5.6, 2.4, 0.9])).toEqual([6, 2, 0]);
  expect(wayOf(space, [1, 0, 3])).toEqual([0, 2, 6]);
  expect(voxelsAlong(space, [0.2, 2.1, 5.8])).toEqual([1, 0, 3]);
});
