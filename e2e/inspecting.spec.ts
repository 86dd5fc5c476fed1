import { openBytes } from '../test/nvdb/support';
import { offsetsIn } from '../test/support/reference';
import {
  button,
  choose,
  cli,
  coverage,
  CUBE,
  download,
  expect,
  fact,
  isColoured,
  openFiles,
  picture,
  PICTURE_SIZE,
  pixelsOf,
  plyOf,
  press,
  setField,
  settled,
  sharedTest as test,
  shortcut,
  sphere,
} from './support';

/** Nine leaves. Its middle, at 11, 11, 3, has a second point. */
const PLATE = { name: 'plate.ply', buffer: plyOf([...offsetsIn([0, 0, 3], [22, 22, 3]), [11.25, 11, 3]]) };

const numberIn = (text) => Number(text.replaceAll(',', ''));
const cellsOf = (page, table, row) =>
  page.getByRole('table', { name: table }).getByRole('row', { name: row }).getByRole('cell').allInnerTexts();

/** The share of the picture that differs from an earlier one. */
async function changeFrom(page, earlier) {
  const now = await picture(page);
  const differs = (rgb, pixel) => rgb.some((value, channel) => Math.abs(value - earlier[pixel][channel]) > 60);
  return now.filter(differs).length / now.length;
}

test("a clicked voxel's index, offsets and slices are those of the downloaded file", async ({ page }) => {
  await openFiles(page, PLATE);
  await setField(page, 'Voxel size', '1');
  await shortcut(page, 'Digit7', 'f');
  await page.locator('canvas').click();
  await expect(fact(page, 'ijk')).toHaveText('11, 11, 3');
  await expect(fact(page, 'Points inside')).toHaveText('2');
  // Four leaves come before it, and three rows and three voxels of its own.
  await expect(fact(page, 'Index')).toHaveText(`${64 + 64 + 56 + 64 + 3 * 8 + 3 + 1}`);
  await expect(page.getByRole('img', { name: /^Slice z \d: 0 active/ })).toHaveCount(7);

  const [grid] = (await openBytes(await download(page))).grids;
  const bytes = Buffer.from(await grid.read(0, grid.size));
  const [number, origin, offset] = await cellsOf(page, 'Path from the root', /^lea(f|ves)/);
  expect([number, origin]).toEqual(['4', '8, 8, 0']);
  // A leaf starts with the corner of its voxels' box.
  expect([0, 4, 8].map((at) => bytes.readInt32LE(numberIn(offset) + at))).toEqual([8, 8, 3]);
  const file = await download(page);
  const rowOf = async (row) => (await cellsOf(page, 'Index grid sections', row)).slice(0, 2).map(numberIn);
  const [inFile] = await rowOf(/^lea(f|ves)/);
  expect(file.subarray(inFile).equals(bytes.subarray(-9 * 96))).toBe(true);
  expect(await rowOf(/^file header/)).toEqual([0, 16]);
  expect(await rowOf(/^directory/)).toEqual([16, file.length - bytes.length - 16]);
  await press(page, 'Grid offsets');
  const [start, size] = (await cellsOf(page, 'Index grid sections', /^lea(f|ves)/)).map(numberIn);
  // The tree follows the 672 bytes of the grid's header, and starts with the offset of its leaves.
  expect([start, size, start + size]).toEqual([672 + Number(bytes.readBigInt64LE(672)), 9 * 96, bytes.length]);

  await page.getByRole('img', { name: 'Slice z 3: 64 active' }).click({ position: { x: 2, y: 2 } });
  await expect(fact(page, 'ijk')).toHaveText('8, 15, 3');
  await expect(page.getByRole('img', { name: 'Points per voxel: mostly 1' })).toBeVisible();
  await press(page, 'Validate bytes');
  await expect(page.getByRole('heading', { name: 'plate is valid' })).toBeVisible();
  await press(page, 'File offsets');
  await shortcut(page, 'Digit0');
});

test('layers, colours, the section plane and the file map each change the picture', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0.5');
  const plain = await picture(page);
  await press(page, 'Section plane');
  expect(await changeFrom(page, plain)).toBeGreaterThan(0.05);
  await press(page, 'Section plane');
  await choose(page, 'Colour by', 'leaf');
  expect(await changeFrom(page, plain)).toBeGreaterThan(0.05);
  await choose(page, 'Colour by', 'auto');
  await expect(page.getByRole('figure').filter({ hasText: /height/i })).toBeVisible();

  await press(page, 'Voxels');
  expect(await coverage(page)).toBeLessThan(0.01);
  // Wires and marks are faint over voxels, by how much depends on the camera, so they are looked for without them.
  await press(page, 'Leaf boxes');
  expect(await coverage(page)).toBeGreaterThan(0.2);
  await press(page, 'Leaf boxes');
  const isTinted = ([red, , blue]) => red - blue > 10;
  expect(await coverage(page, isTinted)).toBeLessThan(0.01);
  await page
    .getByRole('table', { name: 'Index grid sections' })
    .getByRole('row', { name: /^lea(f|ves)/ })
    .hover();
  await settled(page);
  expect(await coverage(page, isTinted)).toBeGreaterThan(0.2);
  await press(page, 'Source points');
  expect(await coverage(page)).toBeGreaterThan(0.02);
  await shortcut(page, 'Shift+P', 'Shift+V');

  const png = await download(page, () => button(page, 'Save screenshot').click());
  expect((await pixelsOf(page, png)).filter(isColoured).length / PICTURE_SIZE ** 2).toBeGreaterThan(0.1);
});

test("a volume's nodes and its map are those of the download, where they hold only tiles too", async ({ page }) => {
  const options = [
    '--as',
    'sdf',
    '--voxel-size',
    '0.25',
    '--op',
    'fog',
    '--op',
    'clip:0,0,0,7,7,7,index',
    '--op',
    'refine:16',
  ];
  await openFiles(page, { name: 'tile.vdb', buffer: await cli('build', CUBE, 'tile.vdb', ...options) });
  const file = await download(page);
  const [grid] = (await openBytes(file)).grids;
  const [leaves, lowers, uppers] = new Uint32Array(Uint8Array.from(await grid.read(672 + 32, 12)).buffer);
  expect([leaves, lowers, uppers]).toEqual([0, 1, 1]);
  for (const [name, count] of Object.entries({ Leaves: leaves, 'Lower nodes': lowers, 'Upper nodes': uppers }))
    await expect(page.getByRole('row', { name: new RegExp(`^${name}`) }).getByRole('cell')).toHaveText(`${count}`);
  const [start, size] = (await cellsOf(page, 'Section sections', /^lower/)).map(numberIn);
  expect(start + size).toBeLessThanOrEqual(file.length);
  expect(size).toBe(33_856);
});
