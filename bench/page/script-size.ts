import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';

/**
 * Gives a function that tells the gzipped bytes of every script that the page and its workers have requested since. One
 * that both use counts once, and what the service worker stores for use offline does not count.
 */
export function watchScripts(page: Page): () => Promise<number> {
  const urls = new Set<string>();
  page.on('request', (request) => /\.(js|wasm)$/.test(request.url()) && urls.add(request.url()));
  return async () => {
    let bytes = 0;
    for (const url of [...urls]) {
      bytes += gzipSync(await (await page.request.get(url, { failOnStatusCode: true })).body()).length;
    }
    return bytes;
  };
}
