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
  textFile,
  watch,
} from './support';
import { installTaps } from './taps';

const saved = (page, status = 'Saved in this browser') => expect(page.getByRole('contentinfo')).toContainText(status);

async function reload(page) {
  await page.reload();
  await settled(page);
}

async function workComesBack(page) {
  const context = page.context();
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
  await press(page, 'Delete ball.ply');
  await press(page, 'Delete for good');
  await expect(autosaves).toHaveText([/In use/]);
  await press(page, 'Close');
}

async function fullStorageIsReported(page) {
  const fill = (...stores) => page.evaluate((stores) => (taps.fullStores = stores), stores);
  const alert = (hasText) => page.getByRole('alert').filter({ hasText });
  const scan = sphere('scan.ply');
  await fill('files');
  await openFiles(page, scan);
  await setField(page, 'Voxel size', '0.5');
  await saved(page, 'Saved without source files');
  await expect(alert(/scan\.ply is not kept.*storage is full/)).toBeVisible();
  const bytes = await download(page);

  await reload(page);
  await expect(alert('scan.ply')).toBeVisible();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Choose file').click()]);
  await chooser.setFiles({ ...sphere('other.ply', { count: 10 }), mimeType: '' });
  await expect(alert('other.ply')).toBeVisible();
  await openFiles(page, scan);
  expect((await download(page)).equals(bytes)).toBe(true);

  await fill('saves');
  await setField(page, 'Voxel size', '0.6');
  await expect(alert(/not being autosaved.*storage is full/)).toBeVisible();
  await saved(page, 'Not saved');
  await fill();
  await setField(page, 'Voxel size', '0.7');
  await saved(page);
  await expect(alert('not being autosaved')).toHaveCount(0);
}

const ROW = textFile(
  'row.xyz',
  Array.from({ length: 200 }, (_, x) => `${x} 0 0`),
);

/** A project that erases the first `count` voxels of the row, a stroke each. */
function erasedRow(count) {
  const edit = (x) => ({ kind: 'erase', shape: 'cube', radius: 0.5, path: [[x, 0, 0]] });
  const steps = Array.from({ length: count }, (_, x) => ({ id: `${x}`, op: 'edit', params: { edit: edit(x) } }));
  const sources = [{ kind: 'file', id: 'row', name: 'row.xyz', fileName: 'row.xyz', size: ROW.buffer.length }];
  const grids = [{ id: 'g', inputs: [{ source: 'row' }], resolution: { kind: 'size', voxelSize: [1, 1, 1] }, steps }];
  return JSON.stringify({ format: 'voxleaf', version: 1, sources, grids });
}

async function earlierStepsAreNotWrittenAgain(page) {
  await openFiles(page, textFile('row.voxleaf', [erasedRow(150)]), ROW);
  await saved(page);
  await page.evaluate(() => (taps.writtenStores = []));
  await menu(page, 'Add step', /^Dilate/);
  await saved(page);
  expect(await page.evaluate(() => [...new Set(taps.writtenStores)])).toEqual(['saves']);
  const bytes = await download(page);
  await reload(page);
  expect(await activeVoxels(page)).toBe(52 * 9);
  expect((await download(page)).equals(bytes)).toBe(true);
}

// One test, because each load compiles the kernels again.
test('autosave survives a reload without a network, a second tab and full storage', async ({ page }) => {
  await page.addInitScript(installTaps);
  await test.step('work comes back, and a second tab keeps its own', () => workComesBack(page));
  await test.step('a source that did not fit is asked for', () => fullStorageIsReported(page));
  await test.step('many strokes come back, and a change leaves them be', () => earlierStepsAreNotWrittenAgain(page));
});

test('an autosave from the first version of the database opens whole', async ({ page }) => {
  await page.route('**/blank', (route) =>
    route.fulfill({ contentType: 'text/html', body: '<link rel=icon href=icon.svg>' }),
  );
  await page.goto('blank');
  await page.evaluate(
    ([json, text]) =>
      new Promise((resolve) => {
        const request = indexedDB.open('voxleaf', 1);
        request.onupgradeneeded = () => {
          const save = { id: 'old', title: 'row', time: 1, steps: 70, sourceIds: ['row'], sourceBytes: 0, json };
          request.result.createObjectStore('saves', { keyPath: 'id' }).put(save);
          request.result.createObjectStore('files').put(new File([text], 'row.xyz'), 'row');
        };
        request.onsuccess = () => resolve(request.result.close());
      }),
    [erasedRow(70), ROW.buffer.toString()],
  );
  await page.goto('.');
  await settled(page);
  expect(await activeVoxels(page)).toBe(130);
});
