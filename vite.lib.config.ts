import { defineConfig } from 'vite';
import { nodeWorker } from './tools/node-worker-plugin.ts';
import { disposal } from './tools/disposal-plugin.ts';
import { quickSpreads } from './tools/spread-plugin.ts';
import { startUpChunks } from './tools/start-up-chunks.ts';
import { wgsl } from './tools/wgsl-plugin.ts';

// The library loads at once much of what the command line loads on demand.
const checks = { ineffectiveDynamicImport: false, bundlerTimings: false };

const entries = { index: 'src/index.ts', wgsl: 'src/wgsl.ts' };

/** `--mode node` builds the command line and the library for Node; `--mode browser` builds the library for bundlers. */
export default defineConfig(({ mode }) => ({
  base: './',
  logLevel: 'warn',
  publicDir: false,
  plugins: [wgsl(), disposal(), nodeWorker(), mode === 'node' && quickSpreads()],
  // A user's bundler copies the worker as it is, so it must be one file.
  worker: { plugins: () => [disposal()], format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  build: {
    target: 'es2022',
    outDir: `dist/${mode}`,
    minify: false,
    license: { fileName: 'licenses.md' },
    reportCompressedSize: false,
    ...(mode === 'node'
      ? {
          ssr: true,
          rolldownOptions: {
            checks,
            input: { ...entries, cli: 'src/cli/main.ts' },
            output: { codeSplitting: { groups: [startUpChunks()] } },
          },
        }
      : {
          lib: { entry: { ...entries, viewer: 'src/viewer/index.ts' }, formats: ['es' as const] },
          rolldownOptions: { checks, external: /^three\b/ },
        }),
  },
  // Only `dependencies` are installed with the package. The part of zod in use loads sooner than its hundred files.
  ssr: { noExternal: ['core-js', 'zod', 'p-queue', 'p-timeout', 'eventemitter3'] },
}));
