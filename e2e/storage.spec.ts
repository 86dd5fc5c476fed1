import { mkdir, writeFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import { RELEASED } from '../test/engine/released';
import {
  activeVoxels,
  addScriptEverywhere,
  button,
  chooseExport,
  download,
  expect,
  exportChosen,
  fact,
  field,
  inEngine,
  menu,
  openEditor,
  openFiles,
  press,
  setField,
  settled,
  sharedTest,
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
  await press(page, 'Undo');
  await saved(page);
  await menu(page, 'Project', 'Autosaves');
  await expect(autosaves).toHaveText([/In use/, /^ball\.ply(?!.*In use)/]);
  await expect(autosaves.first().locator('img')).toHaveAttribute('src', /^data:image\/jpeg/);
  await page.screenshot({ path: test.info().outputPath('autosaves.png') });
  await autosaves.last().getByRole('button').first().click();
  await expect(field(page, 'Voxel size')).toHaveValue('2');
  await settled(page);

  await menu(page, 'Project', 'Autosaves');
  await button(page, 'Delete ball.ply').dblclick();
  await expect(autosaves).toHaveCount(2);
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
  await saved(page, 'Saved without source files');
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

async function projectOutlastsItsFile(page) {
  const [{ buffer }, path] = [sphere(), test.info().outputPath('disk.ply')];
  await mkdir(test.info().outputDir, { recursive: true });
  await writeFile(path, buffer);
  await page.locator('input[type=file]').setInputFiles(path);
  await settled(page);
  await saved(page);
  await writeFile(path, 'Something else');
  // A file of points is made by reading the source again.
  await chooseExport(page, 'PLY');
  await expect(fact(page, 'Points').last()).toHaveText('6,000');
  expect((await exportChosen(page)).toString('latin1', 0, 400)).toContain('element vertex 6000');
  const project = unzipSync(await download(page, () => menu(page, 'Project', 'Save project')));
  expect(buffer.equals(project['sources/0'])).toBe(true);
}

async function leavingAsksUntilAStrokeIsSaved(page) {
  const asks = () => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));
  await press(page, 'Erase');
  await inEngine(page, () => (taps.heldReads = []));
  await page.locator('canvas').click();
  await saved(page, 'Saving…');
  expect(await asks()).toBe(true);
  await inEngine(page, () => taps.release());
  await saved(page);
  await expect(page.getByRole('list', { name: 'Steps' })).toContainText('1 edit');
  expect(await asks()).toBe(false);

  await menu(page, 'More for disk', 'Remove');
  await saved(page);
  await reload(page);
  await expect(page.getByRole('list', { name: 'Grids' })).toHaveCount(0);
}

// One test, because each load compiles the kernels again.
test('autosave survives a reload without a network, a second tab and full storage', async ({ page }) => {
  await addScriptEverywhere(page, installTaps);
  await test.step('work comes back, and a second tab keeps its own', () => workComesBack(page));
  await test.step('a source that did not fit is asked for', () => fullStorageIsReported(page));
  await test.step('many strokes come back, and a change leaves them be', () => earlierStepsAreNotWrittenAgain(page));
});

sharedTest('a project outlasts its file, and a stroke and removing the last grid are saved', async ({ page }) => {
  await projectOutlastsItsFile(page);
  await leavingAsksUntilAStrokeIsSaved(page);
});

/** The first version of the database has a recipe in one piece, and the second its steps in pages of 64. */
function releasedAutosave(version) {
  const recipe = JSON.parse(RELEASED.json);
  const pages = version === 1 ? [] : [{ grid: 0, steps: recipe.grids[0].steps.splice(0, 64) }];
  const sourceIds = recipe.sources.map(({ id }) => id);
  const save = {
    id: 'old',
    title: 'z, z',
    time: 1,
    steps: 75,
    sourceIds,
    sourceBytes: 0,
    json: JSON.stringify(recipe),
  };
  return { version, save, pages, text: RELEASED.source.toString() };
}

function storeAutosave({ version, save, pages, text }) {
  return new Promise((resolve) => {
    const request = indexedDB.open('voxleaf', version);
    request.onupgradeneeded = () => {
      request.result.createObjectStore('saves', { keyPath: 'id' }).put(save);
      request.result.createObjectStore('files').put(new File([text], 'plate.xyz'), save.sourceIds[0]);
      if (version > 1) request.result.createObjectStore('pages').put(pages[0], [save.id, 0]);
    };
    request.onsuccess = () => resolve(request.result.close());
  });
}

// test/engine/released.test.ts shows that this project builds as it did, so these need not wait for the GPU.
for (const version of [1, 2]) {
  test(`an autosave of the first release opens whole from version ${version} of the database`, async ({ page }) => {
    await page.route('**/blank', (route) =>
      route.fulfill({ contentType: 'text/html', body: '<link rel=icon href=icon.svg>' }),
    );
    await page.goto('blank');
    await page.evaluate(storeAutosave, releasedAutosave(version));
    await addScriptEverywhere(page, () => (GPU.prototype.requestAdapter = () => new Promise(() => {})));
    await page.goto('.');
    await expect(page.getByRole('list', { name: 'Sources' })).toContainText('plate.xyz');
    await button(page, 'Project').click();
    const project = unzipSync(await download(page, () => page.getByRole('menuitem', { name: 'Save project' }).click()));
    expect(JSON.parse(Buffer.from(project['project.json']).toString())).toMatchObject({
      ...JSON.parse(RELEASED.json),
      version: 2,
    });
    expect(RELEASED.source.equals(project['sources/0'])).toBe(true);
    await button(page, 'Project').click();
    await page.getByRole('menuitem', { name: 'Autosaves' }).click();
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText(/^plate\.xyz/);
  });
}
