import { offsetsIn } from '../test/support/reference';
import {
  button,
  download,
  expect,
  fact,
  gridsOf,
  openEditor,
  plyOf,
  setField,
  settled,
  shortcut,
  test,
} from './support';

test.use({ viewport: { width: 768, height: 1024 }, deviceScaleFactor: 2, hasTouch: true });

test('on a tablet the panels make way, every control is in reach, and a finger erases what it touches', async ({
  page,
}) => {
  const plate = offsetsIn([0, 0, 0], [8, 8, 0]);
  const widthOf = async (locator) => (await locator.boundingBox()).width;
  const [canvas, recipe] = [page.locator('canvas'), page.getByRole('region', { name: 'Recipe' })];
  async function tap(name) {
    await button(page, name).tap();
    await settled(page);
  }
  async function expectInReach() {
    const isCovered = (control) => {
      const { x, y, width, height } = control.getBoundingClientRect();
      return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    for (const control of await page.locator(':is(header, .floating) :is(button, select)').all())
      expect(await control.evaluate(isCovered), await control.evaluate(({ outerHTML }) => outerHTML)).toBe(false);
  }

  await openEditor(page, { name: 'plate.ply', buffer: plyOf(plate) });
  await setField(page, 'Voxel size', '1');
  expect(await widthOf(canvas)).toBeGreaterThan(500);
  await expectInReach();
  await tap('Inspector panel');
  await expect(page.getByRole('row', { name: 'Active voxels' })).toBeInViewport();
  await page.screenshot({ path: test.info().outputPath('inspector.png'), scale: 'css' });
  expect(await widthOf(canvas)).toBeGreaterThan(450);
  await expectInReach();
  await tap('Recipe panel');

  const { x, y, height } = await page.getByRole('separator', { name: /recipe panel/ }).boundingBox();
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => device.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x, y: y + height / 2 });
  for (const far of [40, 80, 120]) await touch('touchMove', { x: x + far, y: y + height / 2 });
  await touch('touchEnd');
  await expect.poll(() => widthOf(recipe)).toBeGreaterThan(x + 100);

  await tap('Frame all');
  await shortcut(page, 'Enter');
  const inMiddle = await fact(page, 'ijk').textContent();
  await tap('Erase');
  await setField(page, 'Brush size', '1');
  await canvas.tap();
  await settled(page);
  await page.screenshot({ path: test.info().outputPath('recipe.png'), scale: 'css' });
  await expectInReach();
  const [{ voxels }] = await gridsOf(await download(page, () => button(page, 'Download .nvdb').tap()));
  const gone = plate.filter((voxel) => !voxels.includes(voxel.join()));
  expect(gone.map((voxel) => voxel.join(', '))).toEqual([inMiddle]);
});
