import { offsetsIn } from '../test/support/reference';
import {
  activeVoxels,
  button,
  choose,
  download,
  expect,
  fact,
  field,
  gridsOf,
  inEngine,
  menu,
  openFiles,
  plyOf,
  press,
  setField,
  settled,
  sharedTest as test,
  shortcut,
  sphere,
} from './support';

const PLATE = { name: 'plate.ply', buffer: plyOf(offsetsIn([0, 0, 0], [9, 9, 0])) };
const row = (name, length) => ({ name, buffer: plyOf(offsetsIn([0, 20, 0], [length - 1, 20, 0])) });

const steps = (page) => page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
const grids = (page) => page.getByRole('list', { name: 'Grids' }).getByRole('listitem');
const inspector = (page) => page.getByRole('region', { name: 'Inspector' });

async function addFiles(page, item, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), menu(page, 'Project', item)]);
  await chooser.setFiles(files.map((file) => ({ ...file, mimeType: '' })));
  await expect(page.getByRole('list', { name: 'Sources' })).toContainText(files[0].name);
  await settled(page);
}

/** The page has built what each key leaves before the next one comes. */
async function typeSlowly(page, name, text, last = 'Enter') {
  await field(page, name).selectText();
  for (const key of text) {
    await page.keyboard.type(key);
    await settled(page);
  }
  await page.keyboard.press(last);
  await settled(page);
}

test.beforeEach(async ({ page }) => {
  await openFiles(page, PLATE);
  await setField(page, 'Voxel size', '1');
});

test('an entry that is refused or abandoned changes nothing, however slowly it is typed', async ({ page }) => {
  const undoHint = await button(page, 'Undo').getAttribute('title');
  await typeSlowly(page, 'Pad max', '2.5');
  await expect(page.getByRole('alert')).toContainText('Pad max must be');
  await typeSlowly(page, 'Voxel size', '5 m');
  await typeSlowly(page, 'Pad min', '-1', 'Escape');
  await expect(steps(page)).toHaveCount(0);
  await expect(field(page, 'Voxel size')).toHaveValue('1');
  await expect(button(page, 'Undo')).toHaveAttribute('title', undoHint);
  await expect(button(page, 'Redo')).toBeDisabled();
  expect(await activeVoxels(page)).toBe(100);

  await typeSlowly(page, 'Voxel size', '2.5');
  await press(page, 'Undo');
  await expect(field(page, 'Voxel size')).toHaveValue('1');

  await press(page, 'Crop box');
  await setField(page, 'Crop box min X', '3');
  await typeSlowly(page, 'Crop box max X', '15');
  await expect(field(page, 'Crop box min X')).toHaveValue('3');
  await setField(page, 'Voxel size', '2');
  await expect(field(page, 'Crop box max X')).toHaveValue('15');
  await setField(page, 'Crop box min X', '14');
  await press(page, 'Apply crop');
  await expect(page.getByRole('alert')).toContainText('holds no voxels');
  await expect(steps(page)).toHaveCount(0);
  await press(page, 'Orbit and inspect');
});

test("keys stay out of the project while a field has them, and a tool's key out of a drop-down", async ({ page }) => {
  await shortcut(page, 'f', 'r', 'Enter');
  await expect(page.getByRole('group', { name: 'Selection', exact: true })).toContainText(/^[1-9]\d? selected/);
  await field(page, 'Voxel size').click();
  await page.keyboard.press('k');
  await page.keyboard.press('Escape');
  await settled(page);
  await expect(steps(page)).toHaveCount(0);

  const mode = page.getByRole('combobox', { name: 'Build as' });
  await mode.focus();
  await page.keyboard.press('p');
  await expect(button(page, 'Paint')).toHaveAttribute('aria-pressed', 'true');
  await expect(mode).toHaveValue('auto');
  await button(page, 'Deselect').focus();
  await page.keyboard.press('g');
  await expect(page.locator('canvas')).toBeFocused();
  await shortcut(page, 'Escape', 'v');

  const automatic = button(page, 'Choose a size that suits the data');
  await press(page, 'Choose a size that suits the data');
  await typeSlowly(page, 'Voxel size', await field(page, 'Voxel size').inputValue());
  await expect(automatic).toHaveAttribute('aria-pressed', 'false');
});

test('a step that fails stays marked, with the figures as old, and a good file can be added', async ({ page }) => {
  await menu(page, 'Add step', /^Crop/);
  await setField(page, 'Crop step min X', '50');
  await page.getByRole('alert').filter({ hasText: 'A box cannot' }).getByRole('button', { name: 'Dismiss' }).click();
  await expect(steps(page)).toContainText('A box cannot run from 50');
  await expect(inspector(page)).toContainText('Out of date');
  await page.screenshot({ path: test.info().outputPath('failed.png') });
  await shortcut(page, 'e', 'Enter');
  await expect(page.getByText('Tools work again once it builds')).toBeVisible();
  await shortcut(page, 'v');

  await addFiles(page, 'Add files as one grid', row('row.ply', 7));
  await setField(page, 'Voxel size', '1');
  await expect(grids(page)).toHaveText(['platenot built', 'row7']);
  await expect(inspector(page)).not.toContainText('Out of date');
  await expect(page.getByRole('alert')).toContainText('plate: A box cannot');
});

test('each figure and remedy belongs to its own grid', async ({ page }) => {
  await shortcut(page, 'f', 'Enter');
  await expect(fact(page, 'ijk')).toBeVisible();
  await addFiles(page, 'Add files as one grid', row('row.ply', 7));
  await setField(page, 'Voxel size', '1e-12');
  await grids(page).first().getByRole('button').first().click();
  await page
    .getByRole('alert')
    .filter({ hasText: /^row: / })
    .getByRole('button', { name: /^Use / })
    .click();
  await settled(page);
  await expect(field(page, 'Voxel size')).toHaveValue('1');
  await expect(grids(page)).toHaveText(['plate100', 'row7']);

  await press(page, 'Hide row');
  await shortcut(page, 'f', 'Enter');
  await expect(fact(page, 'ijk')).toBeVisible();
  await grids(page).last().getByRole('button').first().click();
  await expect(fact(page, 'ijk')).toHaveCount(0);
  await setField(page, 'Voxel size', '100');
  await expect(grids(page)).toHaveText(['plate100', 'row1']);

  await button(page, 'More for plate').click();
  await page.getByRole('group', { name: 'Union with' }).getByRole('menuitem', { name: 'row' }).click();
  await settled(page);
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect((await gridsOf(await download(page)))[0].voxels.length).toBeGreaterThan(100);
});

test('a pad along one axis shows as that, and its tint outlasts a crop', async ({ page }) => {
  await setField(page, 'Pad max', '1');
  await steps(page).getByRole('button').first().click();
  await press(page, 'Pad step max: set each axis');
  await setField(page, 'Pad step max X', '0');
  await expect(field(page, 'Pad max')).toHaveAttribute('placeholder', '0 1 1');
  await menu(page, 'Add step', /^Crop/);
  await expect(page.getByRole('figure').filter({ hasText: 'Added' })).toBeVisible();
  await page.getByRole('group', { name: 'Crop step space' }).getByRole('button', { name: 'index' }).click();
  await settled(page);
  expect(await activeVoxels(page)).toBe(10 * 11 * 2);
});

test('a measurement goes with its file, and a new grid is in view however many there are', async ({ page }) => {
  await shortcut(page, 'f', 'd', 'Enter', 'Enter');
  await expect(page.getByLabel('Distance', { exact: true })).toBeVisible();
  await openFiles(page, sphere('next.ply', { count: 50 }));
  await expect(page.getByLabel('Distance', { exact: true })).toHaveCount(0);
  await press(page, 'Orbit and inspect');

  await addFiles(page, 'one grid each', ...Array.from({ length: 11 }, (_, at) => row(`row${at}.ply`, 2)));
  await menu(page, 'More for row0', 'Duplicate');
  await expect(grids(page).last()).toContainText('row0 copy');
  await expect(grids(page).last()).toBeInViewport();
});

/** Erases at the middle of the picture, and does `next` while the stroke still waits for the GPU. */
async function rightAfterAStroke(page, next) {
  await inEngine(page, () => (taps.heldReads = []));
  await page.locator('canvas').press('Enter');
  await next();
  await inEngine(page, () => taps.release());
  await settled(page);
}

test('Download and Undo mean a stroke that has only just ended', async ({ page }) => {
  await shortcut(page, 'f', 'e');
  const bytes = await download(page, () => rightAfterAStroke(page, () => button(page, 'Download .nvdb').click()));
  const left = await activeVoxels(page);
  expect(left).toBeLessThan(100);
  expect((await gridsOf(bytes))[0].voxels).toHaveLength(left);

  await press(page, 'Undo');
  await setField(page, 'Voxel size', '0.9');
  await rightAfterAStroke(page, () => page.keyboard.press('Control+z'));
  await expect(field(page, 'Voxel size')).toHaveValue('0.9');
  await expect(steps(page)).toHaveCount(0);
  await expect(button(page, 'Redo')).toHaveAttribute('title', /Erase/);
  await shortcut(page, 'v');
});

test('a stroke stays on its grid when another is chosen at once, and a grid with no source downloads', async ({
  page,
}) => {
  await addFiles(page, 'Add files as one grid', row('row.ply', 7));
  await press(page, 'Hide row');
  await grids(page).first().getByRole('button').first().click();
  await shortcut(page, 'f', 'e');
  await page.locator('canvas').hover();
  await page.mouse.down();
  await settled(page);
  await inEngine(page, () => (taps.heldReads = []));
  await page.mouse.up();
  await grids(page).last().getByRole('button').first().click();
  await inEngine(page, () => taps.release());
  await expect(grids(page).first()).toHaveText(/^plate\d\d$/);
  await shortcut(page, 'v');

  await menu(page, 'Project', 'New');
  await addFiles(page, 'Add files as one grid', row('row.ply', 7));
  expect((await gridsOf(await download(page))).map(({ voxels }) => voxels.length > 0)).toEqual([false, true]);
});

test('a colouring lasts for as long as a grid has its channel', async ({ page }) => {
  await choose(page, 'Colour by', 'channel:count');
  await openFiles(page, row('row.ply', 7));
  await expect(page.getByRole('combobox', { name: 'Colour by' })).toHaveValue('channel:count');
  await menu(page, 'Project', 'New');
  await expect(page.getByRole('combobox', { name: 'Colour by' })).toHaveValue('auto');
});
