import { defineConfig } from 'vitest/config';
import { nodeWorker } from './tools/node-worker-plugin.ts';
import { wgsl } from './tools/wgsl-plugin.ts';

export default defineConfig({
  plugins: [wgsl(), nodeWorker()],
  // Node 20 cannot parse `using`.
  oxc: { target: 'es2022' },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'tools/ensure-chromium.ts',
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
