import { test } from '@playwright/test';
import { offsetsIn } from '../test/support/reference';
import {
  aimFromAbove,
  at,
  between,
  brush,
  CAR,
  click,
  drag,
  expectUndoToRestore,
  exported,
  exportedAs,
  exportedColors,
  key,
  keysOf,
  lasPoints,
  openMap,
  page,
  plyPoints,
  SCENE,
  STREET,
  tintAt,
  undo,
  useStreet,
  voxelsIn,
} from './street';
import { button, download, expect, field, gridsOf, openFiles, plyOf, press, setField, settled } from './support';

useStreet();

test('Erase and a click erase at the default settings', async () => {
  await press(page, 'Erase');
  await page.getByRole('region', { name: 'Viewport' }).click();
  await settled(page);
  expect((await exported()).length).toBeLessThan(SCENE.length);
  await expectUndoToRestore(1);
});

test.describe('on a map of the street', () => {
  test.beforeAll(async () => {
    await key('Digit5');
    await aimFromAbove();
  });

  test('an erased stroke has no gaps, and stays erased at another size and in files of points', async () => {
    await brush('Erase', 'Cube', 3);
    await drag([0, 5], [6, 5], [12, 5]);
    const left = keysOf(SCENE.filter(([x, y]) => !(between(x, -1, 13) && between(y, 4, 6))));
    expect(await exported()).toEqual(left);
    await setField(page, 'Voxel size', '0.5');
    expect(await exported()).toEqual(left);
    expect(await voxelsIn(await exportedAs('Point grid'))).toEqual(left);
    expect(keysOf(lasPoints(await exportedAs('LAS')))).toEqual(left);
    expect(keysOf(plyPoints(await exportedAs('PLY')))).toEqual(left);
    await expectUndoToRestore(2);
  });

  test('a click beside the model erases what the brush covers', async () => {
    await brush('Erase', 'Cube', 7);
    await click([0, -17]);
    expect(await exported()).toEqual(keysOf(SCENE.filter(([x, y]) => !(between(x, -3, 3) && y <= -14))));
    await expectUndoToRestore(1);
  });

  test('brushes add with a mirror and paint, and the eyedropper takes a colour', async () => {
    await brush('Add', 'Sphere', 3);
    await key('[', '[');
    await expect(field(page, 'Brush size')).toHaveValue('1');
    await page.getByLabel('Paint colour').fill('#ff0000');
    await press(page, 'Mirror X');
    await drag([5, 0], [15, 0], [5, 0]);
    await press(page, 'Mirror X');
    const added = keysOf([...offsetsIn([5, 0, 1], [15, 0, 1]), ...offsetsIn([-15, 0, 1], [-5, 0, 1])]);

    await brush('Paint', 'Sphere', 3);
    await page.getByLabel('Paint colour').fill('#0000ff');
    await click([10, -10]);
    await key('i');
    await page.mouse.move(...at([8, 0]));
    await expect(page.locator('.tool-overlay circle')).toHaveAttribute('fill', '#ff0000');
    await click([8, 0]);
    await expect(page.getByLabel('Paint colour')).toHaveValue('#ff0000');
    await expect(button(page, 'Paint')).toHaveAttribute('aria-pressed', 'true');

    expect(await exported()).toEqual([...keysOf(SCENE), ...added].sort());
    const colored = await exportedColors();
    expect(colored([1, 0, 0])).toEqual(added);
    expect(colored([0, 0, 1])).toEqual(keysOf(offsetsIn([9, -11, 0], [11, -9, 0])));
    await expectUndoToRestore(2);
  });

  test('a stroke under way is drawn without touching the steps, and Escape takes it back', async () => {
    await brush('Paint', 'Cube', 5);
    await page.getByLabel('Paint colour').fill('#ff0000');
    await page.mouse.move(...at([2, 3]));
    await page.mouse.down();
    await page.mouse.move(...at([14, 3]));
    await settled(page);
    expect(await tintAt([4, 3])).toBe('red');
    await expect(page.getByRole('list', { name: 'Steps' })).toHaveCount(0);
    await page.keyboard.press('Escape');
    await page.mouse.up();
    await settled(page);
    expect(await tintAt([4, 3])).toBe('blue');
    await expect(page.getByRole('list', { name: 'Steps' })).toHaveCount(0);
  });

  test('rectangles and lassos add, subtract and invert, and stop at the section plane', async () => {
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
    await key('Delete');
    expect(await exported()).toEqual(keysOf(SCENE.filter(isSelected)));
    await expectUndoToRestore(1);

    await key('Shift+S', 'r');
    await page.getByRole('group', { name: 'Section axis' }).getByRole('button', { name: 'Z' }).click();
    await drag([-12.5, 2.5], [0.5, -9.5]);
    await press(page, 'Keep');
    await key('Shift+S');
    expect(await exported()).toEqual(keysOf(SCENE.filter((voxel) => inRectangle(voxel) && voxel[2] <= 2)));
    await expectUndoToRestore(1);
  });

  test('keys that are pressed while the GPU is busy act on the selection that they follow', async () => {
    await page.locator('canvas').evaluate((canvas) => {
      for (const key of ['n', 'Delete'])
        canvas.dispatchEvent(new KeyboardEvent('keydown', { key, code: key, bubbles: true }));
    });
    await settled(page);
    expect(await exported()).toEqual([]);
    await expectUndoToRestore(1);
  });

  test('a connected car moves, and once deleted is gone at half the voxel size too', async () => {
    await press(page, 'Connected select');
    await click([-6, -6]);
    await press(page, 'Move');
    await drag([-6, -6], [0, -6], [4, -3]);
    await setField(page, 'Move by Z', '2');
    expect(await exported()).toEqual(keysOf([...STREET, ...CAR.map(([x, y, z]) => [x + 10, y + 3, z + 2])]));
    await expectUndoToRestore(2);
    await press(page, 'Delete');
    await setField(page, 'Voxel size', '0.5');
    expect(await exported()).toEqual(keysOf(STREET));
    await expectUndoToRestore(2);
  });

  test('Escape takes back a move and a stroke that are under way, and leaves the selection', async () => {
    await press(page, 'Connected select');
    await click([-6, -6]);
    for (const tool of ['Move', 'Erase']) {
      await press(page, tool);
      await page.mouse.move(...at([-6, -6]));
      await page.mouse.down();
      await page.mouse.move(...at([4, -3]));
      await settled(page);
      await page.keyboard.press('Escape');
      await page.mouse.up();
      await settled(page);
      await expect(page.getByRole('list', { name: 'Steps' })).toHaveCount(0);
      await expect(page.getByRole('group', { name: 'Selection', exact: true })).toContainText(`${CAR.length} selected`);
    }
    await press(page, 'Move');
    await setField(page, 'Move by Z', '2');
    await press(page, 'Invert');
    await press(page, 'Delete');
    expect(await exported()).toEqual(keysOf(CAR.map(([x, y, z]) => [x, y, z + 2])));
    await expectUndoToRestore(2);
  });

  test('the eraser leaves what is hidden, by its layer or by the section plane', async () => {
    await brush('Erase', 'Cube', 3);
    await key('Shift+V');
    await click([-6, -6]);
    await expect(page.getByRole('list', { name: 'Steps' })).toHaveCount(0);
    await press(page, 'Show voxels');

    await key('Shift+S');
    await page.getByRole('group', { name: 'Section axis' }).getByRole('button', { name: 'Z' }).click();
    await click([-6, -6]);
    await key('Shift+S');
    const isErased = ([x, y, z]) => between(x, -7, -5) && between(y, -7, -5) && z === 2;
    expect(await exported()).toEqual(keysOf(SCENE.filter((voxel) => !isErased(voxel))));
    await expectUndoToRestore(1);
  });

  test('a box is drawn, resized and filled', async () => {
    await press(page, 'Box select');
    await drag([1.5, 2.5], [10.5, -6.5]);
    await drag([10.5, -2], [13.5, -2]);
    await setField(page, 'Box min Y', '-8');
    await page.getByLabel('Paint colour').fill('#00ff00');
    await press(page, 'Fill');
    expect((await exportedColors())([0, 1, 0])).toEqual(keysOf(offsetsIn([2, -8, 0], [13, 2, 0])));
    await expectUndoToRestore(1);
  });

  test('the keyboard alone types a box, chooses a tool from a field, and erases at the middle', async () => {
    await key('x');
    await setField(page, 'Box min Z', '1');
    await key('Delete', 'e');
    await setField(page, 'Brush size', '1');
    await page.keyboard.press('v');
    await expect(button(page, 'Orbit and inspect')).toHaveAttribute('aria-pressed', 'true');
    await key('e', 'Enter');
    expect(await exported()).toEqual(keysOf(STREET.filter(([x, y]) => x !== 0 || y !== 0)));
    await expectUndoToRestore(2);
  });

  test('the ruler measures between voxels', async () => {
    await press(page, 'Measure');
    await click([-6, -6]);
    await click([-3, 6]);
    await expect(page.getByLabel('Distance', { exact: true })).toHaveText('13 · ΔX 3 · ΔY 12 · ΔZ 4');
  });

  test('a stroke goes to the grid under it, even if the active one is hidden', async () => {
    const shed = offsetsIn([8, 6, 3], [12, 10, 3]);
    await openFiles(page, { name: 'shed.ply', buffer: plyOf(shed) });
    await press(page, 'Keep both');
    await setField(page, 'Voxel size', '1');
    await aimFromAbove();
    await brush('Erase', 'Cube', 1);
    await click([10, 8]);
    await drag([0, 0], [2, 0]);
    await press(page, 'Hide street');
    await click([11, 8]);
    await press(page, 'Show street');
    const counts = (await gridsOf(await download(page))).map(({ name, voxels }) => [name, voxels.length]);
    expect(Object.fromEntries(counts)).toEqual({ street: SCENE.length - 3, shed: shed.length - 2 });
  });

  test('no erased point of a dense scan returns at half the voxel size, and redo gives the same bytes', async () => {
    // Four points a voxel, near its corners, so that the finer voxels straddle the edge of what was erased.
    const corners = [-0.375, 0.375].flatMap((x) => [-0.375, 0.375].map((y) => [x, y, 0]));
    const scan = SCENE.flatMap((voxel) => corners.map((corner) => voxel.map((value, axis) => value + corner[axis])));
    await openMap(scan);
    await brush('Erase', 'Cube', 3);
    await drag([0, 5], [12, 5]);
    const outside = keysOf(scan.filter(([x, y]) => Math.abs(x - 6) > 7.5 || Math.abs(y - 5) > 1.5));
    expect(keysOf(plyPoints(await exportedAs('PLY')))).toEqual(outside);
    await setField(page, 'Voxel size', '0.5');
    expect(keysOf(plyPoints(await exportedAs('PLY')))).toEqual(outside);
    const edited = await download(page);
    await undo(2);
    await key('Control+y', 'Control+y');
    expect((await download(page)).equals(edited)).toBe(true);
  });

  test('the crop box crops, a finger erases, and a reload restores both', async () => {
    await openMap(SCENE);
    await press(page, 'Crop box');
    await drag([20.5, 0], [5.5, 0]);
    await setField(page, 'Crop box max Z', '3.5');
    await press(page, 'Apply crop');
    const cropped = SCENE.filter(([x, , z]) => x <= 5 && z <= 3);
    expect(await exported()).toEqual(keysOf(cropped));

    await brush('Erase', 'Sphere', 1);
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
    const edited = await download(page);
    expect(await voxelsIn(edited)).toEqual(keysOf(cropped.filter(([x, y]) => !(between(x, -12, -2) && y === 3))));

    await page.reload();
    await settled(page);
    expect((await download(page)).equals(edited)).toBe(true);
  });
});
