import type { Page, Worker } from '@playwright/test';

/** Runs `source` here, and ahead of the script of each module worker that is started from here. It is sent as text. */
function spread(source: string, self: string): void {
  (0, eval)(source);
  const addressOf = (code: string) => URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
  globalThis.Worker = class extends globalThis.Worker {
    constructor(address: string | URL, options?: WorkerOptions) {
      const first = addressOf(`(${self})(...${JSON.stringify([source, self])})`);
      super(addressOf(`import '${first}'; import '${address}';`), options);
    }
  };
}

/** Like `addInitScript`, for the page's workers as well, which Playwright's leaves out. */
export async function addScriptEverywhere(page: Page, script: string | (() => unknown)): Promise<void> {
  const source = typeof script === 'string' ? script : `(${script})()`;
  await page.addInitScript(`(${spread})(...${JSON.stringify([source, `${spread}`])})`);
}

/** The worker that has the GPU, once the page has started it. */
export async function engineOf(page: Page): Promise<Worker> {
  // It starts the others.
  return page.workers().at(0) ?? page.waitForEvent('worker');
}
