import {
  activeVoxels,
  button,
  CUBE,
  download,
  expect,
  fact,
  gridsOf,
  inEngine,
  openFiles,
  press,
  settled,
  sharedTest as test,
  sphere,
} from './support';

const ACTIONS = 500;
/** Most actions overtake the work of those before them. */
const ACTIONS_BETWEEN_RESTS = 50;

/** Runs in the page, where an action costs no round trip. It uses whatever controls are there, as events. */
async function actAtRandom({ seed, count, files }) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const oneOf = (choices) => choices[Math.floor(random() * choices.length)];
  const control = (selector) => oneOf([...document.querySelectorAll(selector)].filter(({ disabled }) => !disabled));
  const named = (...names) => control(names.map((name) => `[aria-label^="${name}"]`).join());
  const send = (target, event, type, init = {}) => target.dispatchEvent(new event(type, { bubbles: true, ...init }));
  const pause = () => new Promise((resolve) => setTimeout(resolve, random() * 12));

  function set(input, value) {
    if (!input) return;
    input.value = value;
    for (const type of ['input', 'change']) send(input, Event, type);
  }

  const canvas = document.querySelector('canvas');
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const point = (type) =>
    send(canvas, PointerEvent, type, {
      pointerId: 1,
      clientX: left + width * (0.3 + 0.4 * random()),
      clientY: top + height * (0.3 + 0.4 * random()),
    });

  const actions = [
    () => set(named('Voxel size'), oneOf([0.4, 0.55, 0.7, 1, 2, 0, 'x'])),
    () => set(named('Pad max'), oneOf([0, 1, 2])),
    () => set(named('Pad min'), oneOf([0, -1, 1])),
    () => set(named('Colour by'), oneOf(['auto', 'leaf', 'height'])),
    () => control('.side .checkbox input')?.click(),
    () => control('.side .item-main, .side [role=switch]')?.click(),
    () => named('Undo', 'Redo')?.click(),
    () => named('Move up', 'Move down', 'Delete step', 'Hide ', 'Show ')?.click(),
    () => named('Leaf boxes', 'Source points', 'Section plane', 'Orthographic', 'Frame all', 'View from').click(),
    () => control('.tool-strip button').click(),
    () => control('.toast.task button, .tool-settings button')?.click(),
    async () => {
      const trigger = named('Add step');
      if (!trigger) return;
      if (trigger.ariaExpanded === 'false') trigger.click();
      await pause();
      const items = [...document.querySelectorAll('[role=menuitem]')];
      oneOf(items.filter((item) => /^(Dilate|Shrink|Erode|Coarsen|Hollow|Least|Crop)/.test(item.textContent)))?.click();
    },
    async () => {
      for (const type of ['pointerdown', 'pointermove', 'pointermove', 'pointerup']) await pause(point(type));
    },
    () => {
      if (random() > 0.3) return void send(canvas, WheelEvent, 'wheel', { deltaY: 200 * random() - 100 });
      const [{ name, bytes }, transfer] = [oneOf(files), new DataTransfer()];
      transfer.items.add(new File([bytes], name));
      const input = Object.assign(document.querySelector('input[type=file]'), { files: transfer.files });
      send(input, Event, 'change');
    },
  ];
  for (let done = 0; done < count; done++) await pause(await oneOf(actions)());
}

/** Either the figures are those of the download, which this then gives, or the page says that they are not. */
async function checkedDownload(page) {
  await page.keyboard.press('Escape');
  await settled(page);
  const grids = page.getByRole('list', { name: 'Grids' });
  const inspector = page.getByRole('region', { name: 'Inspector' });
  if (await grids.getByText('not built').count())
    return void (await expect(inspector).toContainText(/Out of date|Not built/));
  if (await button(page, 'Download .nvdb').isDisabled()) return undefined;
  const bytes = await download(page);
  expect((await gridsOf(bytes))[0].voxels).toHaveLength(await activeVoxels(page));
  return bytes;
}

async function startAfresh(page) {
  await openFiles(page, sphere());
  await press(page, 'Orbit and inspect');
  await press(page, 'Frame all');
  // A screenshot waits for the full picture, whose buffer is the largest.
  await download(page, () => button(page, 'Save screenshot').click());
}

async function liveMemory(page) {
  // The inspector asks for its figures when the page next comes to rest.
  await press(page, 'Frame all');
  const bytes = Number(await fact(page, 'Live').locator('data').getAttribute('value'));
  return { bytes, buffers: Number(await fact(page, 'Live buffers').innerText()) };
}

test(`${ACTIONS} random actions leave what is shown, downloaded and saved alike, and GPU memory at its baseline`, async ({
  page,
}) => {
  await startAfresh(page);
  const baseline = await liveMemory(page);
  const files = [sphere(), CUBE].map(({ name, buffer }) => ({ name, bytes: new Uint8Array(buffer) }));
  let last;
  for (let done = 0; done < ACTIONS; done += ACTIONS_BETWEEN_RESTS) {
    await page.evaluate(actAtRandom, { seed: 7919 * (done + 1), count: ACTIONS_BETWEEN_RESTS, files });
    last = await checkedDownload(page);
  }
  for (; !last; last = await checkedDownload(page)) await press(page, 'Undo');
  await startAfresh(page);
  // Until the worker has answered, the figures may be from the middle of a frame, and count its three buffers.
  await expect(async () => {
    const { buffers, bytes } = await liveMemory(page);
    expect(buffers).toBeLessThanOrEqual(baseline.buffers);
    // The pool may answer a request with a buffer that is a quarter larger.
    expect(bytes).toBeLessThanOrEqual(1.25 * baseline.bytes);
  }).toPass({ timeout: 30_000 });
  expect(await inEngine(page, () => taps.validationErrors)).toEqual([]);

  await press(page, 'Undo');
  await expect(page.getByRole('contentinfo')).toContainText('Saved in this browser');
  await page.reload();
  await settled(page);
  expect((await download(page)).equals(last)).toBe(true);
});
