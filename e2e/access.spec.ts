import { AxeBuilder } from '@axe-core/playwright';
import {
  activeVoxels,
  addScriptEverywhere,
  button,
  choose,
  expect,
  field,
  menu,
  openFiles,
  press,
  setField,
  settled,
  sharedTest,
  shortcut,
  sphere,
  test,
  textFile,
} from './support';

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

sharedTest('a message covers neither the legends nor the display settings', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Pad max', '1');
  await choose(page, 'Colour by', 'height');
  await openFiles(page, textFile(`${'a long name '.repeat(8)}.las`, ['not a scan']));
  await button(page, 'Display settings').click();
  const others = page.locator('.legend, .popover');
  await expect(others).toHaveCount(3);
  const usual = page.viewportSize()!;
  for (const size of [{ width: 1600, height: 800 }, { width: 1100, height: 700 }, usual]) {
    await page.setViewportSize(size);
    const toast = (await page.getByRole('alert').boundingBox())!;
    const isCovered = ({ x, y, width, height }) =>
      x < toast.x + toast.width && toast.x < x + width && y < toast.y + toast.height && toast.y < y + height;
    const boxes = async () => Promise.all((await others.all()).map((other) => other.boundingBox()));
    await expect.poll(async () => (await boxes()).filter(isCovered)).toEqual([]);
  }
  await page.keyboard.press('Escape');
  await choose(page, 'Colour by', 'auto');
});

sharedTest('axe finds nothing serious in either theme, and nothing overflows at 1024 px', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0.5');
  await menu(page, 'Add step', /^Dilate/);
  await page.locator('canvas').click();
  await setField(page, 'Pad min', 'wrong');
  for (const theme of ['Light theme', 'Dark theme']) {
    await press(page, theme);
    await expectAccessible(page);
    for (const dialog of ['Export…', 'Shortcuts']) {
      await press(page, dialog);
      await page.getByRole('dialog').waitFor();
      await expectAccessible(page);
      await page.keyboard.press('Escape');
    }
  }
  const overflows = (all) => all.filter((element) => element.scrollWidth > element.clientWidth).length;
  expect(await page.locator('html, header, .side').evaluateAll(overflows)).toBe(0);
  await press(page, 'Add step');
  await expect(page.getByRole('menuitem', { name: /^Offset/ })).toBeVisible();
  expect(await page.getByRole('menu').evaluateAll(overflows)).toBe(0);
  await page.keyboard.press('Escape');
  await setField(page, 'Pad min', '0');
});

sharedTest('the keyboard alone sets the size, adds a step, inspects and undoes', async ({ page }) => {
  async function tabTo(target) {
    const isReached = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 40 && !(await isReached()); presses++) await page.keyboard.press('Tab');
    await expect(target).toBeFocused();
  }
  await openFiles(page, sphere());
  await button(page, 'Download .nvdb').focus();
  await tabTo(field(page, 'Voxel size'));
  await page.keyboard.type('0.5\n');
  await settled(page);
  const plain = await activeVoxels(page);
  await tabTo(button(page, 'Add step'));
  await page.keyboard.press('Enter');
  await expect(page.getByRole('menuitem').first()).toBeFocused();
  await page.keyboard.type('dil');
  await expect(page.getByRole('menuitem', { name: /^Dilate/ })).toBeFocused();
  await page.keyboard.press('Enter');
  await settled(page);
  expect(await activeVoxels(page)).toBeGreaterThan(plain);
  await shortcut(page, 'Enter');
  await expect(page.getByRole('table', { name: 'Path from the root' })).toBeVisible();
  await shortcut(page, 'Control+z');
  expect(await activeVoxels(page)).toBe(plain);
  await shortcut(page, '?');
  await expect(page.getByRole('dialog', { name: 'Shortcuts' })).toContainText('Frame all');
  await page.keyboard.press('Escape');
  await expect(page.locator('canvas')).toBeFocused();
});

for (const [lack, script] of Object.entries({
  WebGPU: () => delete Object.getPrototypeOf(navigator).gpu,
  'an adapter': () => (GPU.prototype.requestAdapter = async () => null),
})) {
  test(`a browser without ${lack} is told what to do`, async ({ page }) => {
    await addScriptEverywhere(page, script);
    await page.goto('./');
    await expect(page.getByRole('alert')).toContainText('no WebGPU');
    await expect(page.getByRole('main')).toContainText('hardware acceleration');
    await expectAccessible(page);
  });
}

test.describe('when a script does not arrive', () => {
  test.use({ serviceWorkers: 'block' });
  // The browser reports the failure too.
  test.afterEach(({ faults }) => void faults.splice(0));

  test("the engine's is not taken for a lack of WebGPU", async ({ page, context }) => {
    await context.route('**/host-*.js', (route) => route.abort());
    await page.goto('./');
    await expect(page.getByRole('alert')).toContainText('could not be loaded');
  });

  test("a dialog's leaves the editor standing", async ({ page, context }) => {
    await context.route('**/shortcuts-dialog-*.js', (route) => route.abort());
    await addScriptEverywhere(page, () => (GPU.prototype.requestAdapter = () => new Promise(() => {})));
    await page.goto('./');
    await page.getByRole('button', { name: 'Shortcuts' }).click();
    await expect(page.getByRole('alert')).toContainText('That dialog could not be loaded');
    await expect(page.getByRole('list', { name: 'Grids' })).toContainText('island');
  });
});
