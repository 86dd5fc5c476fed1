import { assigned, dilated, distinct, offsetsIn } from '../test/support/reference';
import {
  activeVoxels,
  button,
  choose,
  cli,
  coverage,
  CUBE,
  download,
  expect,
  fact,
  field,
  gridsOf,
  inEngine,
  menu,
  openFiles,
  press,
  setField,
  settled,
  sharedTest as test,
  sphere,
  spherePoints,
} from './support';

const voxelsAt = (size) => distinct(spherePoints().map((point) => assigned(point, [size, size, size])));
const sorted = (voxels) => voxels.map(String).sort();

test('the sample is drawn in colour and counted', async ({ page }) => {
  await menu(page, 'Project', 'Open the sample');
  expect(await activeVoxels(page)).toBeGreaterThan(100_000);
  expect(await coverage(page)).toBeGreaterThan(0.08);
});

test('voxel size, padding and dual give the right voxels, and the bytes of the command line', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0,5');
  expect(await activeVoxels(page)).toBe(voxelsAt(0.5).length);
  await setField(page, 'Pad min', '-1');
  await setField(page, 'Pad max', '2');
  await page.getByRole('checkbox', { name: 'Dual' }).check();
  await settled(page);

  const expected = dilated(voxelsAt(0.5), offsetsIn([-1, -1, -1], [3, 3, 3]));
  await expect(page.getByRole('row', { name: 'Active voxels' }).getByRole('cell')).toHaveText(
    [voxelsAt(0.5), expected].map(({ length }) => length.toLocaleString('en')),
  );
  await expect(page.getByRole('row', { name: /^Origin/ }).getByRole('cell')).toHaveText(['-0.25', '-0.25', '-0.25']);
  const bytes = await download(page);
  expect(sorted((await gridsOf(bytes))[0].voxels)).toEqual(sorted(expected));
  const options = ['--voxel-size', '0.5', '--op', 'pad:-1,2', '--op', 'dual', '--name', 'ball'];
  expect(bytes.equals(await cli('build', sphere(), 'ball.nvdb', ...options))).toBe(true);
});

test('a drag builds only its latest value, is busy until then, and is one undo entry', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '1');
  const slider = page.getByRole('slider', { name: 'Voxel size' });
  const { x, y, width, height } = await slider.boundingBox();
  await page.evaluate(() => {
    window.counts = new Set();
    const cell = document.querySelector('.figures td');
    new MutationObserver(() => counts.add(cell.textContent)).observe(cell, { subtree: true, characterData: true });
  });
  await inEngine(page, () => (taps.heldReads = []));
  await page.mouse.move(x + 0.95 * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 0.75 * width, y + height / 2, { steps: 20 });
  await page.mouse.up();
  await expect(page.getByRole('main')).toHaveAttribute('aria-busy', 'true');
  await inEngine(page, () => taps.release());
  await settled(page);

  const size = Number(await field(page, 'Voxel size').inputValue());
  expect(size).toBeLessThan(0.3);
  expect(await activeVoxels(page)).toBe(voxelsAt(size).length);
  // The build that was under way may still have ended.
  expect(await page.evaluate(() => counts.size)).toBeLessThanOrEqual(2);
  await press(page, 'Undo');
  expect(await activeVoxels(page)).toBe(voxelsAt(1).length);
  await press(page, 'Redo');
  expect(await activeVoxels(page)).toBe(voxelsAt(size).length);
});

test('steps are added, edited, reordered, switched off and deleted, and undo gives the same bytes', async ({
  page,
}) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0.5');
  const plain = await download(page);
  const padded = (voxels) => dilated(voxels, offsetsIn([0, 0, 0], [1, 1, 1]));
  const coarse = (voxels) => distinct(voxels.map((voxel) => voxel.map((index) => Math.floor(index / 3) + 0)));

  await setField(page, 'Pad max', '1');
  await menu(page, 'Add step', /^Coarsen/);
  await setField(page, 'Coarsen step factor', '3');
  expect(await activeVoxels(page)).toBe(coarse(padded(voxelsAt(0.5))).length);
  const steps = page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
  await expect(steps).toHaveText([/^Pad0, 1[\d.]+ m?s/, /^Coarsen3[\d.]+ m?s/]);
  await press(page, 'Move up');
  expect(await activeVoxels(page)).toBe(padded(coarse(voxelsAt(0.5))).length);
  await page.getByRole('switch', { name: 'Apply step 2' }).click();
  await settled(page);
  expect(await activeVoxels(page)).toBe(coarse(voxelsAt(0.5)).length);
  await press(page, 'Delete step');
  expect(await activeVoxels(page)).toBe(voxelsAt(0.5).length);

  for (let count = 0; count < 6; count++) await button(page, 'Undo').click();
  await expect(steps).toHaveCount(0);
  expect((await download(page)).equals(plain)).toBe(true);
});

test('the density search reports the size and the density that it reached', async ({ page }) => {
  await openFiles(page, sphere());
  await press(page, 'Axes, origin and density');
  await page.getByRole('checkbox', { name: 'Search by points per voxel' }).check();
  await setField(page, 'Most points', '40');
  const size = Number(await field(page, 'Voxel size').inputValue());
  const counts = {};
  for (const point of spherePoints()) {
    const voxel = assigned(point, [size, size, size]).join();
    counts[voxel] = (counts[voxel] ?? 0) + 1;
  }
  const most = Math.max(...Object.values(counts));
  expect(Math.abs(most - 40)).toBeLessThanOrEqual(1);
  await expect(fact(page, 'Fullest voxel')).toHaveText(`${most} points`);
  await press(page, 'Axes, origin and density');
});

test('a mesh is built as its surface or as its vertices', async ({ page }) => {
  await openFiles(page, CUBE);
  await setField(page, 'Voxel size', '1');
  expect(await activeVoxels(page)).toBe(9 ** 3 - 7 ** 3);
  await expect(fact(page, 'Triangles')).toHaveText('12');
  await choose(page, 'Build as', 'points');
  expect(await activeVoxels(page)).toBe(8);
});
