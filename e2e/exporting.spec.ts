import { formatBytes } from '../src/base/format';
import { openBytes } from '../test/nvdb/support';
import { offsetsIn } from '../test/support/reference';
import {
  activeVoxels,
  button,
  choose,
  chooseExport,
  cli,
  coverage,
  download,
  expect,
  exportChosen,
  fact,
  field,
  gridsOf,
  menu,
  openFiles,
  plyOf,
  press,
  setField,
  sharedTest as test,
  spherePoints,
  textFile,
} from './support';

/** Red, and at survey coordinates. */
const SCAN = textFile('scan.csv', [
  'x,y,z,red,green,blue',
  ...spherePoints({ count: 2000 }).map(([x, y, z]) => [x + 500_010, y + 4_000_010, z, 200, 30, 30]),
]);

test.beforeEach(async ({ page }) => {
  await openFiles(page, SCAN);
  await setField(page, 'Voxel size', '1');
});

test('each preset tells its size, grids and shift before it is written', async ({ page }) => {
  for (const [target, grids] of Object.entries({
    Renderer: ['density (Float)', 'color (Vec3f)'],
    fVDB: ['scan (OnIndex)'],
    'Warp, with channels': ['scan (OnIndex)'],
  })) {
    await chooseExport(page, target);
    await expect(fact(page, 'Grids')).toHaveText(grids.join(', '));
    await expect(page.getByRole('button', { name: 'Export .nvdb' })).toBeInViewport({ ratio: 1 });
    await expect(fact(page, 'Origin shift')).toHaveText(/^5000\d\d, 40000\d\d, /);
    const size = await fact(page, 'Size').innerText();
    const bytes = await exportChosen(page);
    expect(size).toBe(formatBytes(bytes.length));
    expect((await openBytes(bytes)).grids.map(({ header }) => `${header.name} (${header.type})`)).toEqual(grids);
  }
});

test('the other formats start as they should, and a BLOSC .vdb is that of the command line', async ({ page }) => {
  for (const [target, start] of Object.entries({ LAS: 'LASF', PLY: 'ply\n', GLB: 'glTF' })) {
    await chooseExport(page, target);
    await expect(fact(page, 'Size')).toHaveText(target === 'GLB' ? /^about [\d.]+ KiB$/ : /^[\d.]+ KiB$/);
    expect((await exportChosen(page)).toString('latin1', 0, 4)).toBe(start);
  }
  const voxels = await activeVoxels(page);
  await chooseExport(page, 'Blender');
  await choose(page, 'Compression', 'BLOSC');
  const buffer = await exportChosen(page);
  const project = { name: 'scan.voxleaf', buffer: await download(page, () => menu(page, 'Project', 'Save project')) };
  expect(buffer.equals(await cli('run', project, 'run.vdb'))).toBe(true);
  await openFiles(page, { name: 'scan.vdb', buffer });
  expect(await activeVoxels(page)).toBe(voxels);
  await expect(page.getByRole('list', { name: 'Grids' }).getByRole('listitem')).toHaveCount(1);
  expect(await coverage(page, ([red, green, blue]) => red > 2 * Math.max(green, blue))).toBeGreaterThan(0.1);
  await chooseExport(page, 'Plain grid');
  await expect(fact(page, 'Grids')).toHaveText('density (Float), color (Vec3f)');
  await choose(page, 'Quantise', '8 bits');
  await expect(fact(page, 'Grids')).toHaveText('density (Fp8), color (Vec3f)');
  await choose(page, 'Type', 'Index (OnIndex)');
  await expect(page.getByText('density: This file leaves out its values')).toBeVisible();
  const [saved] = await Promise.all([page.waitForEvent('download'), press(page, 'Export .nvdb')]);
  expect(saved.suggestedFilename()).toBe('scan.nvdb');
});

test("a point grid shows its encoding's error and its padding, or the step that rules it out", async ({ page }) => {
  await chooseExport(page, 'Point grid');
  await expect(fact(page, 'Quantisation error')).toHaveText('none');
  await choose(page, 'Encoding', 'voxel8');
  await expect(fact(page, 'Quantisation error')).toHaveText(/^0\.00[1-4]/);
  await press(page, 'Close');
  // Three bytes for each of 2,000 points, filled up to a multiple of 32.
  await expect(page.getByRole('row', { name: /6,000/ }).getByRole('cell')).toHaveText([/\d/, '6,000', '16', '✓']);

  await setField(page, 'Pad max', '1');
  await press(page, 'Export…');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('cannot follow the step Pad');
  await expect(button(page, 'Export .nvdb')).toBeDisabled();
  await press(page, 'Close');

  await chooseExport(page, 'fVDB');
  await press(page, 'Close');
  await press(page, 'Undo');
  await expect(field(page, 'Pad max')).toHaveValue('0');
  await press(page, 'Export…');
  await expect(page.getByRole('radio', { name: 'fVDB' })).toBeChecked();
  await press(page, 'Close');
});

test('a file too large to hold goes to disk through the service worker', async ({ page }) => {
  // Each has an upper and a lower node to itself, at 304 KB.
  const voxels = offsetsIn([0, 0, 0], [11, 11, 12]).map((tile) => tile.map((index) => 4096 * index));
  await openFiles(page, { name: 'far.ply', buffer: plyOf(voxels) });
  await setField(page, 'Voxel size', '1');
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const [saved, bytes] = await Promise.all([page.waitForEvent('download'), download(page)]);
  expect(saved.url()).toContain('/download/');
  expect(saved.suggestedFilename()).toBe('far.nvdb');
  expect((await gridsOf(bytes))[0].voxels.sort()).toEqual(voxels.map(String).sort());
  await saved.delete();
});
