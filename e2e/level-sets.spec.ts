import type { Page } from '@playwright/test';
import {
  activeVoxels,
  choose,
  expect,
  fact,
  field,
  menu,
  openFiles,
  press,
  setField,
  settled,
  sharedTest as test,
  sphere,
} from './support';

const volume = async (page: Page) => parseFloat((await fact(page, 'Volume').innerText()).replaceAll(',', ''));
const ballVolume = (radius: number) => (4 / 3) * Math.PI * radius ** 3;
const clickMiddle = async (page: Page) => {
  await page.getByRole('region', { name: 'Viewport' }).click();
  await settled(page);
};

test.afterEach(({ page }) => press(page, 'Orbit and inspect'));

test('a new project takes the brush, and a solid in it is offset and sculpted', async ({ page }) => {
  await menu(page, 'Project', /^New$/);
  expect(await activeVoxels(page)).toBe(0);
  await press(page, 'Add');
  await clickMiddle(page);
  expect(await activeVoxels(page)).toBeGreaterThan(0);
  await press(page, 'Undo');

  await menu(page, 'Project', 'Sphere');
  await setField(page, 'Voxel size', '0.1');
  expect((await volume(page)) / ballVolume(1)).toBeCloseTo(1, 1);
  await menu(page, 'Add step', /^Offset/);
  await page.getByRole('slider', { name: 'Offset step distance slider' }).fill('20');
  await settled(page);
  await expect(field(page, 'Offset step distance')).toHaveValue('0.2');
  const whole = await volume(page);
  expect(whole / ballVolume(1.2)).toBeCloseTo(1, 1);

  await setField(page, 'Brush size', '9');
  await setField(page, 'Blend', '4');
  await clickMiddle(page);
  const added = await volume(page);
  expect(added).toBeGreaterThan(whole + 0.1);
  await press(page, 'Smooth');
  await clickMiddle(page);
  expect(await volume(page)).toBeLessThan(added);
});

test('a scan is wrapped', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0.6');
  await choose(page, 'Build as', 'wrap');
  await expect(field(page, 'Gap')).toBeVisible();
  expect((await volume(page)) / ballVolume(5)).toBeCloseTo(1, 1);
});
