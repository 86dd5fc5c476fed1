import { decodeGrid } from '../src/nvdb/decode';
import { openBytes, worldVoxelsOf } from '../test/nvdb/support';
import { offsetsIn } from '../test/support/reference';
import { button, download, expect, field, openEditor, plyOf, press, setField, settled, test } from './support';

// A street of unit voxels, centred on the origin, with a car over it.
const STREET = offsetsIn([-20, -15, 0], [20, 15, 0]);
const CAR = offsetsIn([-10, -8, 2], [-3, -4, 4]);
const SCENE = [...STREET, ...CAR];

const keysOf = (voxels) => voxels.map((voxel) => voxel.join()).sort();
const between = (value, min, max) => value >= min && value <= max;

async function contents(bytes) {
  return worldVoxelsOf(await decodeGrid((await openBytes(bytes)).grids[0]));
}

const exported = async (page) => Object.keys(await contents(await download(page))).sort();

async function exportedColors(page) {
  await press(page, 'Export…');
  await page.getByRole('combobox', { name: 'Type' }).selectOption('color');
  const colors = await contents(await download(page, () => button(page, 'Export .nvdb').click()));
  return (color) =>
    Object.keys(colors)
      .filter(
        (key) => colors[key].map((value) => value.toFixed(2)).join() === color.map((value) => value.toFixed(2)).join(),
      )
      .sort();
}

async function key(page, ...names) {
  await page.locator('canvas').focus();
  for (const name of names) await page.keyboard.press(name);
  await settled(page);
}

/** Opens the scene as a map, and returns ways to point at it by world position. */
async function openStreet(page) {
  await openEditor(page, { name: 'street.ply', buffer: plyOf(SCENE) });
  await setField(page, 'Voxel size', '1');
  await key(page, 'Digit5', 'Digit7', 'd');
  const canvas = await page.locator('canvas').boundingBox();
  const [middleX, middleY] = [canvas.x + canvas.width / 2, canvas.y + canvas.height / 2];
  const bar = page.locator('.scale-bar');
  const pixels = Number(await bar.getAttribute('data-pixels')) / Number(await bar.innerText());
  const at = ([x, y]) => [middleX + x * pixels, middleY - y * pixels];
  const drag = async (...points) => {
    await page.mouse.move(...at(points[0]));
    await page.mouse.down();
    for (const point of points.slice(1)) await page.mouse.move(...at(point));
    await page.mouse.up();
    await settled(page);
  };
  await key(page, 'Escape');
  return { at, drag, click: drag };
}

test('brushes erase, add and paint, a stroke is one undo entry, and it survives a new voxel size', async ({ page }) => {
  const { at, drag, click } = await openStreet(page);
  const original = await download(page);

  await press(page, 'Erase');
  await press(page, 'Cube');
  await setField(page, 'Brush size', '3');
  await page.mouse.move(...at([0, 5]));
  await page.mouse.down();
  await page.mouse.move(...at([6, 5]));
  await settled(page);
  await expect(page.getByRole('row', { name: 'Active voxels' })).toContainText(
    (SCENE.length - 27).toLocaleString('en-US'),
  );
  await page.mouse.move(...at([12, 5]));
  await page.mouse.up();
  await settled(page);
  const left = keysOf(SCENE.filter(([x, y]) => !(between(x, -1, 13) && between(y, 4, 6))));
  expect(await exported(page)).toEqual(left);
  await setField(page, 'Voxel size', '0.5');
  expect(await exported(page)).toEqual(left);
  await press(page, 'Undo');
  await press(page, 'Undo');
  expect((await download(page)).equals(original)).toBe(true);

  await key(page, 'b', '[', '[');
  await expect(field(page, 'Brush size')).toHaveValue('1');
  await page.getByLabel('Paint colour').fill('#ff0000');
  await press(page, 'Mirror X');
  await drag([5, 0], [15, 0], [5, 0]);
  await press(page, 'Mirror X');
  const added = keysOf([...offsetsIn([5, 0, 1], [15, 0, 1]), ...offsetsIn([-15, 0, 1], [-5, 0, 1])]);

  await key(page, 'p');
  await page.getByLabel('Paint colour').fill('#0000ff');
  await press(page, 'Sphere');
  await setField(page, 'Brush size', '3');
  await click([10, -10]);
  await key(page, 'i');
  await click([8, 0]);
  await expect(page.getByLabel('Paint colour')).toHaveValue('#ff0000');
  await expect(button(page, 'Paint')).toHaveAttribute('aria-pressed', 'true');

  expect(await exported(page)).toEqual([...keysOf(SCENE), ...added].sort());
  const colored = await exportedColors(page);
  expect(colored([1, 0, 0])).toEqual(added);
  expect(colored([0, 0, 1])).toEqual(keysOf(offsetsIn([9, -11, 0], [11, -9, 0])));
});

test('rectangles and lassos add, subtract and invert, and stop at the section plane', async ({ page }) => {
  const { drag } = await openStreet(page);
  const inRectangle = ([x, y]) => between(x, -12, 0) && between(y, -9, 2);
  await press(page, 'Rectangle select');
  await drag([-12.5, 2.5], [0.5, -9.5]);
  await page.keyboard.down('Shift');
  await drag([9.5, 0.5], [12.5, -0.5]);
  await page.keyboard.up('Shift');
  await press(page, 'Lasso select');
  await page.keyboard.down('Control');
  await drag([-6, -1.5], [-1.5, -6], [-6, -10.5], [-10.5, -6]);
  await page.keyboard.up('Control');
  const isSelected = ([x, y]) =>
    (inRectangle([x, y]) && Math.abs(x + 6) + Math.abs(y + 6) > 4) || (between(x, 10, 12) && y === 0);
  await expect(page.getByRole('group', { name: 'Selection', exact: true })).toContainText(
    `${SCENE.filter(isSelected).length} selected`,
  );
  await press(page, 'Invert');
  await key(page, 'Delete');
  expect(await exported(page)).toEqual(keysOf(SCENE.filter(isSelected)));

  await press(page, 'Undo');
  await key(page, 'Shift+S', 'r');
  await drag([-12.5, 2.5], [0.5, -9.5]);
  await press(page, 'Keep');
  expect(await exported(page)).toEqual(keysOf(SCENE.filter((voxel) => inRectangle(voxel) && voxel[2] <= 2)));
});

test('a connected region moves and goes, and a box is filled', async ({ page }) => {
  const { drag, click } = await openStreet(page);
  await press(page, 'Connected select');
  await click([-6, -6]);
  await press(page, 'Move');
  await drag([-6, -6], [0, -6], [4, -3]);
  await setField(page, 'Move by Z', '2');
  expect(await exported(page)).toEqual(keysOf([...STREET, ...CAR.map(([x, y, z]) => [x + 10, y + 3, z + 2])]));
  await press(page, 'Undo');
  await press(page, 'Undo');
  await press(page, 'Delete');
  await setField(page, 'Voxel size', '0.5');
  expect(await exported(page)).toEqual(keysOf(STREET));

  await press(page, 'Undo');
  await press(page, 'Box select');
  await drag([2, 2], [10, -6]);
  await drag([10.5, -2], [13.5, -2]);
  await page.getByLabel('Paint colour').fill('#00ff00');
  await press(page, 'Fill');
  expect((await exportedColors(page))([0, 1, 0])).toEqual(keysOf(offsetsIn([2, -6, 0], [13, 2, 0])));
});

test('the ruler measures, the crop box crops, and a finger erases', async ({ page }) => {
  const { at, drag, click } = await openStreet(page);
  await press(page, 'Measure');
  await click([-6, -6]);
  await click([-3, 6]);
  await expect(page.getByLabel('Distance', { exact: true })).toHaveText('13 · ΔX 3 · ΔY 12 · ΔZ 4');

  await press(page, 'Crop box');
  await drag([20.5, 0], [5.5, 0]);
  await setField(page, 'Crop box max Z', '3.5');
  await press(page, 'Apply crop');
  const cropped = SCENE.filter(([x, , z]) => x <= 5 && z <= 3);
  expect(await exported(page)).toEqual(keysOf(cropped));

  await press(page, 'Erase');
  await setField(page, 'Brush size', '1');
  const device = await page.context().newCDPSession(page);
  const touch = async (type, ...points) => {
    await device.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(at).map(([x, y]) => ({ x, y })) });
    await settled(page);
  };
  await touch('touchStart', [-12, 3]);
  await touch('touchMove', [-2, 3]);
  await touch('touchEnd');
  // A second finger means that the first one was for the camera too.
  await touch('touchStart', [-12, 0]);
  await touch('touchStart', [-12, 0], [0, 0]);
  await touch('touchEnd');
  expect(await exported(page)).toEqual(keysOf(cropped.filter(([x, y]) => !(between(x, -12, -2) && y === 3))));
});
