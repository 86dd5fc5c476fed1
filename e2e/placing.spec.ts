import {
  button,
  setField,
  textFile,
  expect,
  openFiles,
  press,
  settled,
  sharedTest as test,
  shortcut,
  download,
} from './support';
import { GRID } from '../src/formats/nvdb/structs';
import { openBytes } from '../test/nvdb/support';

/** A point of a handle in the page, `share` of the way along it. */
function pointOn(page, handle: string, share: number) {
  return page
    .locator(`[data-handle="${handle}"] polyline`)
    .first()
    .evaluate((line: SVGPolylineElement, share) => {
      const { x, y } = line.points[Math.round(share * (line.points.length - 1))].matrixTransform(line.getScreenCTM()!);
      return { x, y };
    }, share);
}

async function dragTo(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await settled(page);
}

async function lift(page) {
  await page.mouse.up();
  await settled(page);
}

async function worldBox(page) {
  const { bytes } = (await openBytes(await download(page))).grids[0].header;
  const corners = new Float64Array(Uint8Array.from(bytes.subarray(GRID.worldBox, GRID.worldBox + 48)).buffer);
  return { min: [...corners.subarray(0, 3)], max: [...corners.subarray(3)] };
}

test('the gizmo moves, turns and scales the grid as steps, and Escape takes a drag back', async ({ page }) => {
  const corners = [2, 10].flatMap((x) => [2, 10].flatMap((y) => [2, 10].map((z) => `${x} ${y} ${z}`)));
  await openFiles(page, textFile('corners.xyz', corners));
  await setField(page, 'Voxel size', '0.5');
  await press(page, 'Place grid');
  const before = await worldBox(page);
  const width = ({ min, max }) => max[0] - min[0];

  await dragTo(page, await pointOn(page, 'translate 2', 0.1), await pointOn(page, 'translate 2', 0.6));
  await page.keyboard.press('Escape');
  await lift(page);
  expect(await worldBox(page)).toEqual(before);

  await dragTo(page, await pointOn(page, 'translate 2', 0.1), await pointOn(page, 'translate 2', 0.6));
  await lift(page);
  const moved = await worldBox(page);
  expect(moved.min[0]).toBeCloseTo(before.min[0]);
  expect(moved.min[2]).toBeGreaterThan(before.min[2] + 0.5);

  await dragTo(page, await pointOn(page, 'rotate 2', 0.875), await pointOn(page, 'rotate 2', 1));
  await lift(page);
  expect(width(await worldBox(page)) / width(before)).toBeCloseTo(Math.SQRT2, 2);

  const middle = await pointOn(page, 'scale 0', 0);
  await dragTo(page, middle, { ...middle, x: middle.x - 120 });
  await lift(page);
  expect(width(await worldBox(page)) / width(before)).toBeCloseTo(Math.SQRT1_2, 2);

  for (let undone = 0; undone < 3; undone++) await button(page, 'Undo').click();
  await shortcut(page, 'v');
  expect(await worldBox(page)).toEqual(before);
});
