import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';

/**
 * The gzipped bytes of every script that the page has loaded so far. What the service worker stores for use offline is
 * not among the page's resources.
 */
export async function loadedScriptBytes(page: Page): Promise<number> {
  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  let bytes = 0;
  for (const url of new Set(urls.filter((url) => /\.(js|wasm)$/.test(url)))) {
    bytes += gzipSync(await (await page.request.get(url, { failOnStatusCode: true })).body()).length;
  }
  return bytes;
}

export async function reportScriptSize(page: Page): Promise<void> {
  const kilobytes = (await loadedScriptBytes(page)) / 1000;
  console.log(`${'script to first picture'.padEnd(26)}${kilobytes.toFixed(1).padStart(8)} KB gzipped`);
}
