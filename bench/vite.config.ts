import { defineConfig } from 'vite';
import { nodeWorker } from '../tools/node-worker-plugin.ts';
import { quickSpreads } from '../tools/spread-plugin.ts';
import { wgsl } from '../tools/wgsl-plugin.ts';

export default defineConfig({
  publicDir: false,
  plugins: [wgsl(), nodeWorker(), quickSpreads()],
  build: {
    target: 'es2022',
    outDir: 'dist/bench',
    ssr: true,
    minify: false,
    rolldownOptions: {
      input: {
        main: 'bench/main.ts',
        page: 'bench/page/main.ts',
        readers: 'bench/readers.ts',
        wide: 'bench/wide.ts',
      },
    },
  },
  // One folder that runs wherever `webgpu` is installed.
  ssr: { noExternal: true, external: ['webgpu', '@playwright/test'] },
});
