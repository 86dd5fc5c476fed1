import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { expect, type Page, test as base } from '@playwright/test';
import { addScriptEverywhere, engineOf } from '../bench/page/workers';
import { decodeGrid } from '../src/formats/nvdb/decode';
import { openBytes, voxelsOf } from '../test/nvdb/support';
import { likeSafari } from './like-safari';
import { installTaps } from './taps';

export { addScriptEverywhere, expect };

export interface TestFile {
  name: string;
  buffer: Buffer;
}

/** Collects uncaught errors, console errors and requests to other origins. */
export function watch(page: Page): string[] {
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => {
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:|^data:/.test(request.url())) faults.push(`Requested ${request.url()}`);
  });
  return faults;
}

/** A software GPU's time goes by the pixel. */
const deviceScaleFactor = 0.5;

/** Fails on any fault that a test has not taken out of `faults`. */
export const test = base.extend<{ faults: string[] }>({
  deviceScaleFactor,
  faults: [
    async ({ page }, use) => {
      const faults = watch(page);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/**
 * For tests that share one page, because a software GPU takes seconds to compile the kernels of each new one. Each
 * starts by opening files, and leaves the view as it found it. The page lacks all that Safari does.
 */
export const sharedTest = test.extend<object, { editor: Page }>({
  editor: [
    async ({ browser }, use, { project }) => {
      const { baseURL, viewport, reducedMotion } = project.use;
      const page = await browser.newPage({ baseURL, viewport, reducedMotion, deviceScaleFactor, colorScheme: 'dark' });
      await addScriptEverywhere(page, likeSafari);
      await addScriptEverywhere(page, installTaps);
      await openEditor(page, sphere());
      await use(page);
      await page.context().close();
    },
    { scope: 'worker', timeout: 240_000 },
  ],
  page: ({ editor }, use) => use(editor),
});

/** Like `page.evaluate`, in the worker that has the GPU. */
export async function inEngine<Result>(page: Page, script: (given) => Result, given?: unknown) {
  return (await engineOf(page)).evaluate(script, given);
}

export async function settled(page: Page) {
  await page.locator('main[aria-busy="false"]').waitFor();
}

export async function openFiles(page: Page, ...files: TestFile[]) {
  await page.locator('input[type=file]').setInputFiles(files.map((file) => ({ ...file, mimeType: '' })));
  await settled(page);
}

/** With files, it does not wait for the sample that they replace. */
export async function openEditor(page: Page, ...files: TestFile[]) {
  await page.goto('./');
  await (files.length > 0 ? openFiles(page, ...files) : settled(page));
}

export const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole('spinbutton', { name, exact: true });

export async function press(page: Page, name: string) {
  await button(page, name).click();
  await settled(page);
}

export async function setField(page: Page, name: string, text: string) {
  await field(page, name).fill(text);
  await field(page, name).press('Enter');
  await settled(page);
}

export async function choose(page: Page, name: string, value: string) {
  await page.getByRole('combobox', { name, exact: true }).selectOption(value);
  await settled(page);
}

export async function menu(page: Page, trigger: string, item: string | RegExp) {
  await button(page, trigger).click();
  await page.getByRole('menuitem', { name: item }).click();
  await settled(page);
}

export async function shortcut(page: Page, ...keys: string[]) {
  await page.locator('canvas').focus();
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

/** The value beside a label in the inspector or a dialog. */
export const fact = (page: Page, label: string) => page.locator(`dt:text-is("${label}") + dd`);

export async function download(page: Page, start = () => button(page, 'Download .nvdb').click()): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent('download'), start()]);
  return readFile(await saved.path());
}

export async function chooseExport(page: Page, target: string) {
  await press(page, 'Export…');
  await page.getByRole('radio', { name: target, exact: true }).check();
  await settled(page);
}

export const exportChosen = (page: Page) =>
  download(page, () => page.getByRole('button', { name: /^Export \./ }).click());

/** The inspector's count for the result. */
export async function activeVoxels(page: Page): Promise<number> {
  const text = await page.getByRole('row', { name: 'Active voxels' }).getByRole('cell').last().innerText();
  return Number(text.replaceAll(',', ''));
}

/** Each grid's name, and its voxels as `x,y,z` in the order of the file. */
export async function gridsOf(bytes: Buffer) {
  const decoded = await Promise.all((await openBytes(bytes)).grids.map((grid) => decodeGrid(grid)));
  return decoded.map((grid) => ({ name: grid.name, voxels: Object.keys(voxelsOf(grid)) }));
}

export const PICTURE_SIZE = 128;

/** A PNG as `PICTURE_SIZE` squared colours. */
export function pixelsOf(page: Page, png: Buffer): Promise<number[][]> {
  return page.evaluate(
    async ([bytes, size]) => {
      const context = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true })!;
      context.imageSmoothingEnabled = false;
      context.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0, size, size);
      const { data } = context.getImageData(0, 0, size, size);
      return Array.from({ length: size * size }, (_, index) => [...data.subarray(4 * index, 4 * index + 3)]);
    },
    [new Uint8Array(png), PICTURE_SIZE] as const,
  );
}

/** What the canvas shows, without the controls over it. */
export async function picture(page: Page) {
  const style = '.viewport > :not(canvas), .toasts { opacity: 0 } canvas { outline: none }';
  return pixelsOf(page, await page.screenshot({ clip: (await page.locator('canvas').boundingBox())!, style }));
}

/** The sky and the ground are grey. */
export const isColoured = (rgb: number[]) => Math.max(...rgb) - Math.min(...rgb) > 40;

/** The share of the picture that is so. */
export async function coverage(page: Page, isWanted = isColoured) {
  return (await picture(page)).filter(isWanted).length / PICTURE_SIZE ** 2;
}

export function plyOf(points: readonly (readonly number[])[]): Buffer {
  const properties = ['x', 'y', 'z'].map((axis) => `property float ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points.length}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(Float32Array.from(points.flat()).buffer)]);
}

/** Spread evenly. By default they are off the origin, where eight upper nodes meet and would cost eight times one. */
export function spherePoints({ count = 6000, radius = 5, x = 10 } = {}): number[][] {
  return Array.from({ length: count }, (_, index) => {
    const z = 1 - (2 * index + 1) / count;
    const [ring, angle] = [Math.sqrt(1 - z * z) * radius, index * 2.399963];
    return [x + ring * Math.cos(angle), 10 + ring * Math.sin(angle), 10 + z * radius].map(Math.fround);
  });
}

export function sphere(name = 'ball.ply', shape = {}): TestFile {
  return { name, buffer: plyOf(spherePoints(shape)) };
}

export function textFile(name: string, rows: readonly unknown[]): TestFile {
  return { name, buffer: Buffer.from(`${rows.join('\n')}\n`) };
}

/** From -4 to 4 on each axis. */
export const CUBE = textFile('cube.obj', [
  ...[-4, 4].flatMap((x) => [-4, 4].flatMap((y) => [-4, 4].map((z) => `v ${x} ${y} ${z}`))),
  ...['1 2 4 3', '5 7 8 6', '1 5 6 2', '3 4 8 7', '1 3 7 5', '2 6 8 4'].map((face) => `f ${face}`),
]);

/** What the built command line makes of a file. */
export async function cli(command: string, input: TestFile, output: string, ...options: string[]): Promise<Buffer> {
  const [from, to] = [input.name, output].map((name) => test.info().outputPath(name));
  await writeFile(from, input.buffer);
  const program = process.env.VOXLEAF_CLI ?? 'dist/node/cli.js';
  await promisify(execFile)(process.execPath, [program, command, from, '-o', to, ...options]);
  return readFile(to);
}
