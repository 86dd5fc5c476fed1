import { join } from 'node:path';
import { normalizePath, type Plugin } from 'vite';

const FOLDER = normalizePath(join(import.meta.dirname, '../src/worker/'));
const [WORKER, STARTER] = [`${FOLDER}main.ts`, `${FOLDER}start.ts`];
const ADDRESS = '\0engine-worker-address';

/**
 * Vite gives a worker a bundle of its own, and the page would download the registries, with their kernels, twice. This
 * makes the engine's worker one more entry of the page's bundle, and starts it ahead of the page's scripts.
 */
export function engineWorker(): Plugin {
  return {
    name: 'engine-worker',
    apply: 'build',
    enforce: 'pre',
    // Preloading for an `import()` needs a document.
    config: () => ({
      build: { modulePreload: { resolveDependencies: (_, files, { hostType }) => (hostType === 'html' ? files : []) } },
    }),
    buildStart() {
      this.emitFile({ type: 'chunk', id: STARTER, name: 'start', preserveSignature: 'allow-extension' });
    },
    resolveId: (id, importer) => (importer === STARTER && id.endsWith('?worker&url') ? ADDRESS : undefined),
    load(id) {
      if (id !== ADDRESS) return;
      // No other chunk may import from it: Safari would run it a second time.
      const chunk = this.emitFile({ type: 'chunk', id: WORKER, name: 'engine-worker', preserveSignature: 'strict' });
      return `export default import.meta.ROLLUP_FILE_URL_${chunk};`;
    },
    // A worker has no `window` on which to announce that an `import()` has failed.
    transform: { filter: { id: /vite\/preload-helper/ }, handler: (code) => code.replaceAll('window.', 'self.') },
    transformIndexHtml: {
      order: 'post',
      handler(_, { bundle = {} }) {
        const starter = Object.values(bundle).find((file) => file.type === 'chunk' && STARTER in file.modules);
        const attrs = { type: 'module', async: true, crossorigin: true, src: `./${starter?.fileName}` };
        return [{ tag: 'script', attrs, injectTo: 'head' }];
      },
    },
  };
}
