import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { wgsl } from './tools/wgsl-plugin.ts';

export default defineConfig({
  // Relative addresses let the site run from any sub-path.
  base: './',
  plugins: [wgsl(), react()],
  // Safari cannot parse `using`.
  oxc: { target: 'es2022' },
  worker: { format: 'es' },
  build: { outDir: 'dist/app', target: 'es2022', chunkSizeWarningLimit: 1500 },
});
