import {
  activeVoxels,
  button,
  download,
  expect,
  field,
  menu,
  openEditor,
  openFiles,
  press,
  setField,
  settled,
  sphere,
  test,
  watch,
} from './support';
import { installTaps } from './taps';

const saved = (page, status = 'Saved in this browser') => expect(page.getByRole('contentinfo')).toContainText(status);

async function reload(page) {
  await page.reload();
  await settled(page);
}

test('work comes back after a reload without a network, and a second tab keeps its own', async ({ page, context }) => {
  await openEditor(page, sphere());
  await setField(page, 'Voxel size', '0.5');
  const bytes = await download(page);
  await saved(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await context.setOffline(true);

  const second = await context.newPage();
  const faults = watch(second);
  await second.goto('./');
  await expect(field(second, 'Voxel size')).toHaveValue('0.5');
  await setField(second, 'Voxel size', '2');
  await saved(second);
  const coarse = await activeVoxels(second);
  await second.close();
  expect(faults).toEqual([]);

  await reload(page);
  expect((await download(page)).equals(bytes)).toBe(true);
  await menu(page, 'Project', 'Autosaves');
  const autosaves = page.getByRole('dialog').getByRole('listitem');
  await expect(autosaves).toHaveText([/^ball(?!.*In use)/, /^ball.*In use/]);
  await autosaves.first().getByRole('button').first().click();
  await expect(field(page, 'Voxel size')).toHaveValue('2');
  await settled(page);
  expect(await activeVoxels(page)).toBe(coarse);

  await menu(page, 'Project', 'Autosaves');
  await press(page, 'Delete ball');
  await press(page, 'Delete for good');
  await expect(autosaves).toHaveText([/In use/]);
});

test.describe(() => {
  // The offline copy of the page would count towards the quota.
  test.use({ serviceWorkers: 'block' });

  test('full storage is reported, and a source that did not fit is asked for', async ({ page, baseURL }) => {
    const session = await page.context().newCDPSession(page);
    const alert = page.getByRole('alert');
    const large = sphere('large.ply', { count: 60_000 });
    const quota = { origin: new URL(baseURL).origin, quotaSize: large.buffer.length / 2 };
    await session.send('Storage.overrideQuotaForOrigin', quota);
    await page.addInitScript(installTaps);
    await openEditor(page, large);
    await setField(page, 'Voxel size', '0.5');
    await saved(page, 'Saved without source files');
    await expect(alert).toContainText(/large\.ply is not kept.*storage is full/);
    const bytes = await download(page);

    await reload(page);
    await expect(alert).toContainText('large.ply');
    const choose = async (file) => {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose file').click()]);
      await chooser.setFiles({ ...file, mimeType: '' });
    };
    await choose(sphere('other.ply'));
    await expect(alert.filter({ hasText: 'other.ply' })).toBeVisible();
    await openFiles(page, large);
    expect((await download(page)).equals(bytes)).toBe(true);

    // Chromium goes by its last answer for a while, so a smaller quota would not stop so small a write.
    await page.evaluate(() => (taps.isStorageFull = true));
    await setField(page, 'Voxel size', '0.6');
    await expect(alert.filter({ hasText: /not being autosaved.*storage is full/ })).toBeVisible();
    await saved(page, 'Not saved');
    await page.evaluate(() => (taps.isStorageFull = false));
    await setField(page, 'Voxel size', '0.7');
    await expect(alert.filter({ hasText: 'not being autosaved' })).toHaveCount(0);
  });
});
