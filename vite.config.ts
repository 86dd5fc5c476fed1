import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { disposal } from './tools/disposal-plugin.ts';
import { engineWorker } from './tools/engine-worker-plugin.ts';
import { wgsl } from './tools/wgsl-plugin.ts';

const offline = VitePWA({
  strategies: 'injectManifest',
  srcDir: 'src/editor/offline',
  filename: 'service-worker.ts',
  injectRegister: 'script-defer',
  injectManifest: { globPatterns: ['**/*.{html,js,css,wasm,woff2}'], rollupFormat: 'iife' },
  manifest: {
    name: 'Voxleaf',
    short_name: 'Voxleaf',
    theme_color: '#17191e',
    background_color: '#17191e',
    icons: [{ src: 'icon.svg', sizes: 'any', type: 'image/svg+xml' }],
  },
});

export default defineConfig({
  // Relative addresses let the site run from any sub-path.
  base: './',
  plugins: [wgsl(), disposal(), engineWorker(), react(), offline],
  // three's own bundles reach every node through one object, so that none of them can be left out.
  resolve: {
    alias: [
      { find: /^three$/, replacement: 'three/src/Three.Core.js' },
      { find: 'three/webgpu', replacement: 'three/src/Three.WebGPU.js' },
      { find: 'three/tsl', replacement: 'three/src/nodes/TSL.js' },
    ],
  },
  // Safari cannot parse `using`.
  oxc: { target: 'es2022' },
  // A dependency that the development server finds late makes it reload the page.
  optimizeDeps: { entries: ['index.html', 'src/worker/main.ts', 'src/formats/pool/*.browser.ts'] },
  worker: { plugins: () => [disposal()], format: 'es' },
  build: { outDir: 'dist/app', target: 'es2022', chunkSizeWarningLimit: 1500 },
});
