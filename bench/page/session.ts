import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { chromium, type Page } from '@playwright/test';
import 'core-js/actual/async-disposable-stack/index.js';
import sirv from 'sirv';
import { findChromium } from '../../src/gpu/chromium.node';
import { createKernelTimer, type KernelTimer } from './kernels';
import { watchScripts } from './script-size';
import { createUser, type User } from './user';
import { watchEngine } from './watcher';
import { addScriptEverywhere } from './workers';

declare global {
  const user: User;
  const kernelTimer: KernelTimer;
}

/** Headless Chromium keeps off the GPU unless it is told otherwise. */
const FLAGS = ['--enable-unsafe-webgpu', '--enable-gpu', '--ignore-gpu-blocklist'];
const LINUX_FLAGS = ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface'];

export interface Session extends AsyncDisposable {
  readonly page: Page;
  /** Gzipped, so far. */
  scriptBytes(): Promise<number>;
}

/** The built app in a Chromium that has nothing cached, at 1920 x 1080. */
export async function openSession(app: string, timesKernels = false): Promise<Session> {
  await using stack = new AsyncDisposableStack();
  const server = createServer(sirv(app)).listen(0, '127.0.0.1');
  stack.defer(() => void server.close());
  await once(server, 'listening');
  const args = [...FLAGS, ...(process.platform === 'linux' ? LINUX_FLAGS : [])];
  // Timestamps are otherwise rounded to 100 microseconds.
  if (timesKernels) args.push('--enable-webgpu-developer-features');
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  stack.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 }, colorScheme: 'dark' });
  page.on('pageerror', (error) => console.error(error));
  page.on('console', (message) => message.type() === 'warning' && console.warn(message.text()));
  if (timesKernels) await addScriptEverywhere(page, `self.kernelTimer = (${createKernelTimer})()`);
  await addScriptEverywhere(page, watchEngine);
  const scriptBytes = watchScripts(page);
  await page.addInitScript(`window.user = (${createUser})()`);
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  const kept = stack.move();
  return { page, scriptBytes, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}
