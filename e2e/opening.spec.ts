import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import {
  activeVoxels,
  button,
  cli,
  coverage,
  download,
  expect,
  fact,
  gridsOf,
  inEngine,
  menu,
  openFiles,
  plyOf,
  press,
  setField,
  settled,
  sharedTest as test,
  sphere,
  textFile,
} from './support';

const row = (name, from, to) => ({
  name,
  buffer: plyOf(Array.from({ length: to - from }, (_, index) => [from + index, 0, 0])),
});
const names = (page, list) => page.getByRole('list', { name: list }).locator('.item-name');

async function onDisk(folder, ...files) {
  const path = test.info().outputPath(folder);
  await mkdir(path, { recursive: true });
  for (const { name, buffer } of files) await writeFile(join(path, name), buffer);
  return { path, files: files.map(({ name }) => join(path, name)) };
}

/** Drags from the desktop to the page's corner, and then to the zone with this text. */
async function drop(page, files, zone?) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  const send = (type, { x, y }) => session.send('Input.dispatchDragEvent', { type, x, y, data });
  let point = { x: 5, y: 5 };
  for (const type of ['dragEnter', 'dragOver']) await send(type, point);
  await expect(page.getByText('Drop anywhere to open')).toBeVisible();
  if (zone) point = await page.getByText(zone, { exact: true }).boundingBox();
  for (const type of ['dragOver', 'drop']) await send(type, point);
  await expect(page.getByText('Drop anywhere to open')).toBeHidden();
  await settled(page);
  await session.detach();
}

test('a dropped file is drawn at a size that suits it, and a folder becomes one cloud', async ({ page }) => {
  await drop(page, (await onDisk('one', sphere('far.ply', { x: 5000 }))).files);
  await expect(names(page, 'Grids')).toHaveText(['far']);
  expect(await coverage(page)).toBeGreaterThan(0.1);

  const folder = await onDisk('tiles', row('t10.ply', 5, 20), row('t2.ply', 0, 10), textFile('notes.md', ['Notes']));
  await drop(page, [folder.path]);
  await expect(page.getByText('Left out 1 file')).toBeVisible();
  await expect(names(page, 'Sources')).toHaveText(['t2.ply', 't10.ply']);
  await press(page, 'Keep both');
  await expect(names(page, 'Grids')).toHaveText(['far', 't2']);
  await setField(page, 'Voxel size', '1');
  expect(await activeVoxels(page)).toBe(20);
});

test('files become one grid each, to hide, rename, combine and remove', async ({ page }) => {
  await openFiles(page, row('a.ply', 0, 10));
  await setField(page, 'Voxel size', '1');
  await drop(page, (await onDisk('more', row('b.ply', 6, 20), row('c.ply', 30, 33))).files, 'Add as one grid each');
  await setField(page, 'Voxel size', '1');
  const exported = async () => (await gridsOf(await download(page))).map(({ name, voxels }) => [name, voxels.length]);
  expect(await exported()).toEqual([
    ['a', 10],
    ['b', 14],
    ['c', 3],
  ]);

  await press(page, 'Hide c');
  await button(page, 'More for a').click();
  await page.getByRole('group', { name: 'Difference with' }).getByRole('menuitem', { name: 'b' }).click();
  await menu(page, 'More for a', 'Rename');
  await page.getByRole('textbox', { name: 'Name' }).fill('rest');
  await page.keyboard.press('Enter');
  expect(await exported()).toEqual([['rest', 6]]);

  await menu(page, 'More for b.ply', 'Remove');
  await press(page, 'Show c');
  expect(await exported()).toEqual([
    ['rest', 10],
    ['c', 3],
  ]);

  await openFiles(page, { name: 'batch.nvdb', buffer: await download(page) });
  await expect(names(page, 'Grids')).toHaveText(['batch']);
  expect(await exported()).toEqual([
    ['rest', 10],
    ['c', 3],
  ]);
});

test('skipped points and a file without points are pointed out', async ({ page }) => {
  await openFiles(page, textFile('gaps.xyz', ['0 0 0', 'nan 1 1', '2 2 2', '3 inf 3']));
  await expect(fact(page, 'Skipped')).toHaveText('2');
  await openFiles(page, { name: 'none.ply', buffer: plyOf([]) });
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText('no points');
  expect(await gridsOf(await download(page))).toEqual([{ name: 'none', voxels: [] }]);
});

test('a saved project opens again, and the command line makes the same bytes of it', async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0.7');
  await setField(page, 'Pad max', '1');
  const bytes = await download(page);
  const project = { name: 'ball.voxleaf', buffer: await download(page, () => menu(page, 'Project', 'Save project')) };
  expect(bytes.equals(await cli('run', project, 'run.nvdb'))).toBe(true);

  await openFiles(page, { name: 'again.nvdb', buffer: bytes });
  expect(await gridsOf(await download(page))).toEqual(await gridsOf(bytes));
  await openFiles(page, project);
  await expect(names(page, 'Sources')).toHaveText(['ball.ply']);
  expect((await download(page)).equals(bytes)).toBe(true);
});

test('a gzipped file gives the bytes of the plain one, in a page that lacks what Safari does', async ({ page }) => {
  const features = () => [Symbol.asyncIterator in ReadableStream.prototype, `${Symbol}`.includes('native code')];
  expect(await page.evaluate(features)).toEqual([false, false]);
  expect(await inEngine(page, features)).toEqual([false, false]);
  await openFiles(page, sphere());
  const plain = await download(page);
  await openFiles(page, { name: 'ball.ply.gz', buffer: gzipSync(sphere().buffer) });
  expect((await download(page)).equals(plain)).toBe(true);
});

test('names that look like markup stay text', async ({ page }) => {
  const name = '<img src=x onerror=alert(1)> & "é" $&';
  await openFiles(page, sphere(`${name}.ply`));
  await expect(names(page, 'Grids')).toHaveText([name]);
  expect((await gridsOf(await download(page)))[0].name).toBe(name);
  await openFiles(page, textFile(`${name}.las`, ['not a scan']));
  await expect(page.getByRole('alert')).toContainText(`${name}.las`);
  await expect(page.locator('img[src=x]')).toHaveCount(0);
});

test('the workers read a large binary file from disk themselves, to the same bytes', async ({ page }) => {
  const large = sphere('large.ply', { count: 400_000 });
  await drop(page, (await onDisk('large', large)).files);
  await setField(page, 'Voxel size', '0.1');
  const expected = await cli('build', large, 'large.nvdb', '--voxel-size', '0.1', '--name', 'large');
  expect((await download(page)).equals(expected)).toBe(true);
});
