import { defineConfig } from '@playwright/test';
import { findChromium } from './src/gpu/chromium.node';

const port = Number(process.env.VOXLEAF_PORT ?? 4179);

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/serve.ts',
  outputDir: `test-results/${port}`,
  // Most of the time goes on compiling shaders, which takes one core.
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
  use: {
    baseURL: `http://127.0.0.1:${port}/tools/voxleaf/`,
    viewport: { width: 1024, height: 560 },
    actionTimeout: 120_000,
    reducedMotion: 'reduce',
    launchOptions: {
      executablePath: findChromium(),
      // Without any one of these, a machine with no GPU draws a blank canvas.
      args: [
        '--enable-unsafe-webgpu',
        '--enable-features=Vulkan',
        '--use-vulkan=swiftshader',
        '--use-angle=swiftshader',
      ],
    },
  },
});
