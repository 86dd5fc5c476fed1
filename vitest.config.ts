import { defineConfig } from 'vitest/config';
import { nodeWorker } from './tools/node-worker-plugin.ts';
import { disposal } from './tools/disposal-plugin.ts';
import { wgsl } from './tools/wgsl-plugin.ts';

const ON_HOST = 'test/{nvdb,readers,writers}/**/*.test.ts';

export default defineConfig({
  plugins: [wgsl(), disposal(), nodeWorker()],
  // Node 20 cannot parse `using`.
  oxc: { target: 'es2022' },
  test: {
    globalSetup: 'tools/ensure-chromium.ts',
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      // These share a worker's device, so that each kernel is compiled once: see test/support/device.ts.
      { extends: true, test: { name: 'gpu', include: ['test/**/*.test.ts'], exclude: [ON_HOST], isolate: false } },
      { extends: true, test: { name: 'host', include: [ON_HOST] } },
    ],
  },
});
