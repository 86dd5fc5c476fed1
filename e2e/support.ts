import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { test as base, expect, type Page } from '@playwright/test';

export { expect };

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

/** Fails on any fault that a test has not taken out of `faults`. */
export const test = base.extend<{ faults: string[] }>({
  faults: [
    async ({ page }, use) => {
      const faults = watch(page);
      await use(faults);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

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

export async function download(page: Page, start = () => button(page, 'Download .nvdb').click()): Promise<Buffer> {
  const [saved] = await Promise.all([page.waitForEvent('download'), start()]);
  return readFile(await saved.path());
}

/** The inspector's count for the result. */
export async function activeVoxels(page: Page): Promise<number> {
  const text = await page.getByRole('row', { name: 'Active voxels' }).getByRole('cell').last().innerText();
  return Number(text.replaceAll(',', ''));
}

export function plyOf(points: readonly (readonly number[])[]): Buffer {
  const properties = ['x', 'y', 'z'].map((axis) => `property float ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points.length}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(Float32Array.from(points.flat()).buffer)]);
}

/** Points spread evenly over a sphere. */
export function sphere(name = 'ball.ply', { count = 6000, radius = 5, x = 0 } = {}): TestFile {
  const points = Array.from({ length: count }, (_, index) => {
    const z = 1 - (2 * index + 1) / count;
    const [ring, angle] = [Math.sqrt(1 - z * z) * radius, index * 2.399963];
    return [x + ring * Math.cos(angle), ring * Math.sin(angle), z * radius];
  });
  return { name, buffer: plyOf(points) };
}

/** What the built command line makes of a file. */
export async function cli(command: string, input: TestFile, output: string, ...options: string[]): Promise<Buffer> {
  const [from, to] = [input.name, output].map((name) => test.info().outputPath(name));
  await writeFile(from, input.buffer);
  const program = process.env.VOXLEAF_CLI ?? 'dist/node/cli.js';
  await promisify(execFile)(process.execPath, [program, command, from, '-o', to, ...options]);
  return readFile(to);
}
