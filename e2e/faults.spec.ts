import {
  activeVoxels,
  button,
  coverage,
  download,
  expect,
  fact,
  field,
  inEngine,
  openFiles,
  press,
  setField,
  settled,
  sharedTest as test,
  sphere,
  spherePoints,
  textFile,
} from './support';

/** Several tasks' worth for the readers' workers. */
const LARGE = textFile(
  'large.xyz',
  spherePoints({ count: 120_000 }).map((point) => point.join(' ')),
);

const tap = (page, settings) => inEngine(page, (settings) => void Object.assign(taps, settings), settings);
const alert = (page) => page.getByRole('alert');
const startOpening = (page, file) => page.locator('input[type=file]').setInputFiles({ ...file, mimeType: '' });

let before;

async function expectWorkIntact(page) {
  await settled(page);
  await expect(field(page, 'Voxel size')).toHaveValue('0.5');
  expect(await activeVoxels(page)).toBe(before.voxels);
  expect((await download(page)).equals(before.bytes)).toBe(true);
}

async function cancel(page) {
  await button(page, 'Cancel').click();
  await inEngine(page, () => taps.release());
}

test.beforeEach(async ({ page }) => {
  await openFiles(page, sphere());
  await setField(page, 'Voxel size', '0.5');
  await setField(page, 'Pad max', '1');
  before = { voxels: await activeVoxels(page), bytes: await download(page) };
});

test('impossible sizes and boxes are refused by name', async ({ page }) => {
  for (const [name, text] of [
    ['Voxel size', '0'],
    ['Voxel size', '-1'],
    ['Voxel size', 'NaN'],
    ['Pad min', '1'],
    ['Pad max', '-1'],
    ['Pad max', '1.5'],
  ]) {
    await setField(page, name, text);
    await expect(alert(page)).toHaveText(new RegExp(`^${name} must be .*, not .?${text}`));
  }
  await expectWorkIntact(page);
  await setField(page, 'Pad max', '2');
  await expect(alert(page)).toHaveCount(0);
});

test('an absurd voxel size leaves the last grid, and names a size that fits', async ({ page }) => {
  await openFiles(page, textFile('pair.xyz', ['0 0 0', '100 100 100']));
  await setField(page, 'Voxel size', '1000');
  await setField(page, 'Voxel size', '1e-12');
  await expect(alert(page)).toContainText(/voxel size of \S+ fits/);
  expect(await activeVoxels(page)).toBe(1);
  await alert(page).getByRole('button', { name: /^Use / }).click();
  await settled(page);
  await expect(alert(page)).toHaveCount(0);
  expect(await activeVoxels(page)).toBe(2);
});

test('running out of GPU memory leaves the last grid, and names a size that fits', async ({ page }) => {
  await tap(page, { largestBuffer: 2 ** 20 });
  await setField(page, 'Voxel size', '0.004');
  await expect(alert(page)).toContainText(/out of memory.*voxel size of \S+ fits/);
  await tap(page, { largestBuffer: Infinity });
  expect(await activeVoxels(page)).toBe(before.voxels);
  expect(await coverage(page)).toBeGreaterThan(0.1);
  await press(page, 'Undo');
  await expectWorkIntact(page);
});

test('bad files are named, and leave what was open', async ({ page }) => {
  for (const [file, cause] of [
    [textFile('notes.docx', ['\0\x01\x02']), /format/],
    [{ name: 'short.ply', buffer: sphere().buffer.subarray(0, 5000) }, /short|trunc/],
    [{ name: 'late.xyz', buffer: Buffer.concat([LARGE.buffer, Buffer.from('1 2 x\n3 4 5\n')]) }, /line 120,?001/],
    [textFile('work.voxleaf', ['{']), /project/],
  ]) {
    await openFiles(page, file);
    await expect(alert(page)).toContainText(file.name);
    await expect(alert(page)).toContainText(cause);
    await expect(button(page, 'Redo')).toBeDisabled();
  }
  await expectWorkIntact(page);
});

test('a cloud fills in as it loads, and cancelling brings back what was open', async ({ page }) => {
  await tap(page, { tasksAllowed: 1 });
  await startOpening(page, LARGE);
  await expect(page.getByRole('progressbar', { name: 'Reading large.xyz' })).toHaveAttribute('value', /^0\.\d/);
  await expect(fact(page, 'Points')).toHaveText(/^\d\d,\d{3}$/);
  await expect(page.getByRole('main')).toHaveAttribute('aria-busy', 'true');
  await cancel(page);
  await expectWorkIntact(page);
  await expect(alert(page)).toHaveCount(0);
});

test('a file that is opened during a load takes its place', async ({ page }) => {
  await tap(page, { tasksAllowed: 0 });
  await startOpening(page, LARGE);
  await expect.poll(() => inEngine(page, () => taps.heldTasks.length)).toBeGreaterThan(0);
  await openFiles(page, textFile('one.xyz', ['1 2 3']));
  await inEngine(page, () => taps.release());
  expect(await activeVoxels(page)).toBe(1);
  await press(page, 'Undo');
  await expectWorkIntact(page);
});

test('a crashed worker is reported, and the file opens at the next try', async ({ page }) => {
  await tap(page, { crashesWorkers: true });
  await openFiles(page, LARGE);
  await tap(page, { crashesWorkers: false });
  await expect(alert(page)).toContainText(/large\.xyz.*crashed/);
  await expectWorkIntact(page);
  await openFiles(page, LARGE);
  await expect(fact(page, 'Points')).toHaveText('120,000');
});

test('a cancelled build puts the controls back, and a cancelled export saves nothing', async ({ page }) => {
  await tap(page, { heldReads: [] });
  await field(page, 'Voxel size').fill('0.123');
  await cancel(page);
  await expectWorkIntact(page);

  const saved = [];
  page.on('download', (file) => saved.push(file));
  await tap(page, { heldReads: [] });
  await button(page, 'Download .nvdb').click();
  await cancel(page);
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await expectWorkIntact(page);
  expect(saved).toHaveLength(1);
  await expect(alert(page)).toHaveCount(0);
});

test('a device that is lost during a build is replaced, and the work is rebuilt', async ({ page }) => {
  const canvas = await page.locator('canvas').elementHandle();
  await tap(page, { heldReads: [] });
  await field(page, 'Pad max').fill('2');
  await expect.poll(() => inEngine(page, () => taps.heldReads.length)).toBeGreaterThan(0);
  await inEngine(page, () => {
    taps.device.destroy();
    taps.release();
  });
  await expect(page.getByText('The GPU was reset')).toBeVisible();
  await settled(page);
  // Had the GPU's process ended too, the worker's old canvas would stay blank.
  expect(await canvas.isVisible()).toBe(false);
  expect(await activeVoxels(page)).toBeGreaterThan(before.voxels);
  expect(await coverage(page)).toBeGreaterThan(0.1);
  await press(page, 'Undo');
  await expectWorkIntact(page);
  await expect(alert(page)).toHaveCount(0);
});

test('a download that a lost device cuts short says so', async ({ page }) => {
  await tap(page, { heldReads: [] });
  await button(page, 'Download .nvdb').click();
  await expect.poll(() => inEngine(page, () => taps.heldReads.length)).toBeGreaterThan(0);
  await inEngine(page, async () => {
    taps.device.destroy();
    await taps.device.lost;
    taps.release();
  });
  await expect(alert(page)).toHaveText('ball.nvdb was not written, because the GPU was restarted.');
  await expectWorkIntact(page);
});
