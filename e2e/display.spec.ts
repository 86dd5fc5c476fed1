import {
  button,
  choose,
  coverage,
  download,
  expect,
  isColoured,
  openFiles,
  PICTURE_SIZE,
  picture,
  pixelsOf,
  press,
  setField,
  settled,
  sharedTest as test,
  sphere,
} from './support';

const isBlue = ([red, , blue]: number[]) => blue > red + 50;
const isRed = ([red, , blue]: number[]) => red > blue + 50;

test('the range and the colour map change the picture and its legend, which the screenshot has too', async ({
  page,
}) => {
  await openFiles(page, sphere());
  await press(page, 'Colour scale');
  await choose(page, 'Colour map', 'diverging');
  await setField(page, 'Range max', '200');
  await setField(page, 'Range min', '100');
  await expect(page.locator('.legend')).toHaveText(/height\s*100\s*200/i);
  await page.keyboard.press('Escape');
  expect(await coverage(page, isBlue)).toBeGreaterThan(0.1);
  expect((await picture(page)).filter(isRed)).toEqual([]);

  // Everything lies below the range, so only the legend's ramp can be red.
  const saved = await pixelsOf(page, await download(page, () => button(page, 'Save screenshot').click()));
  const rows = saved.flatMap((color, index) => (isRed(color) ? Math.floor(index / PICTURE_SIZE) : []));
  expect(rows.length).toBeGreaterThan(5);
  expect(Math.min(...rows)).toBeGreaterThan(PICTURE_SIZE * 0.75);

  await press(page, 'Colour scale');
  await page.getByRole('checkbox', { name: 'Range follows the data' }).check();
  await choose(page, 'Colour map', 'auto');
  await page.keyboard.press('Escape');
  await settled(page);
  expect(await coverage(page, (color) => isColoured(color) && isRed(color))).toBeGreaterThan(0.01);
});

test('the canvas follows the pixel ratio when the window goes to another screen', async ({ page }) => {
  const share = () => page.locator('canvas').evaluate((canvas) => canvas.width / canvas.clientWidth);
  const browser = await page.context().newCDPSession(page);
  for (const [deviceScaleFactor, media] of [
    [0.25, 'screen'],
    [0.5, null],
  ] as const) {
    await browser.send('Emulation.setDeviceMetricsOverride', {
      ...page.viewportSize(),
      deviceScaleFactor,
      mobile: false,
    });
    // Unlike a real screen, that alone does not make Chromium look at its media queries again.
    await page.emulateMedia({ media });
    await expect.poll(share).toBeCloseTo(deviceScaleFactor, 1);
  }
});
