import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { expect } from 'vitest';

const SIZE = 160;
const timeout = 240_000;

/** Builds an example as its user would, and opens it. Any error in the page fails the test. */
async function opened(browser, root, query = '') {
  const config = { root, configFile: false, logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } };
  await build({ ...config, build: { target: 'es2022' } });
  const scripts = readdirSync(join(root, 'dist/assets')).map((name) =>
    readFileSync(join(root, 'dist/assets', name), 'latin1'),
  );
  expect(
    scripts.some((script) => script.includes('react.transitional.element')),
    'React is loaded',
  ).toBe(false);
  const server = await preview(config);
  const page = await browser.newPage({ viewport: { width: SIZE, height: SIZE } });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on(
    'console',
    (message) => /WebGPU|Invalid/.test(message.text()) && message.type() !== 'info' && faults.push(message.text()),
  );
  await page.goto(server.resolvedUrls.local[0] + query);
  const says = (text) => page.locator('output', { hasText: text }).textContent({ timeout });
  const close = async () => {
    await Promise.all([page.close(), server.close()]);
    expect(faults).toEqual([]);
  };
  return { page, says, [Symbol.asyncDispose]: close };
}

/** The colours down the middle of the canvas. */
async function middleColumn(page) {
  const png = await page.screenshot({ style: 'p, output { opacity: 0 }', timeout });
  return page.evaluate(
    async ([bytes, size]) => {
      const context = new OffscreenCanvas(size, size).getContext('2d');
      context.drawImage(await createImageBitmap(new Blob([bytes])), 0, 0);
      const { data } = context.getImageData(size / 2, 0, 1, size);
      return Array.from({ length: size }, (_, y) => [...data.subarray(4 * y, 4 * y + 3)]);
    },
    [new Uint8Array(png), SIZE],
  );
}

const isBright = (color) => Math.max(...color) > 90;

export async function checkViewer(browser, root, file) {
  await using example = await opened(browser, root);
  const { page, says } = example;
  await says('Choose a file');
  await page.locator('input').setInputFiles(file);
  expect(await says(': ')).toContain('420 voxels');
  expect((await middleColumn(page)).filter(isBright).length).toBeGreaterThan(20);
  await page.mouse.click(SIZE / 2, SIZE / 2 + 4);
  expect(await says(/[Vv]oxel( |$)/)).toMatch(/^Voxel \d+, \d+, 0$/);
}

export async function checkParticles(browser, root) {
  await using example = await opened(browser, root, '?count=20000');
  const { page, says } = example;
  const buffersIn = async (frame) => /(\d+) buffers/.exec(await says(frame))[1];
  expect(await buffersIn(/Frame ([2-9]|\d\d)/)).toBe(await buffersIn(/Frame ([6-9]|\d\d)/));
  const kindOf = ([red, green, blue]) =>
    red > 240 && green < 20 && blue > 240 ? 'pole' : isBright([red, green, blue]) ? 'ring' : [];
  const runs = (await middleColumn(page)).flatMap(kindOf).filter((kind, y, all) => kind !== all[y - 1]);
  expect(runs, 'the pole hides the far side of the ring, and the near side hides the pole').toEqual([
    'pole',
    'ring',
    'pole',
  ]);
}
