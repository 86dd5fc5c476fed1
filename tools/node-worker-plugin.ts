import { mkdtempSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin, type RenderBuiltAssetUrl, type ResolvedConfig } from 'vite';

const SUFFIX = '?node-worker';

/** Node cannot run TypeScript in a worker, so under the test runner the worker is bundled first. */
async function bundleAside(entry: string, root: string): Promise<URL> {
  const outDir = mkdtempSync(join(root, 'node_modules/.node-worker-'));
  process.once('exit', () => rmSync(outDir, { recursive: true, force: true }));
  const output = { entryFileNames: 'worker.mjs', chunkFileNames: '[name]-[hash].mjs' };
  await build({
    configFile: false,
    root,
    publicDir: false,
    logLevel: 'warn',
    build: { ssr: entry, outDir, target: 'node20', rolldownOptions: { output } },
  });
  return pathToFileURL(join(outDir, output.entryFileNames));
}

/** For Node, Vite would give the worker's address from the root of a site. */
const besideImporter: RenderBuiltAssetUrl = (file, { hostId }) => ({
  runtime: `new URL(${JSON.stringify(posix.relative(posix.dirname(hostId), file))}, import.meta.url).href`,
});

/** `import url from './worker.ts?node-worker'` gives the URL of a script for `node:worker_threads`. */
export function nodeWorker(): Plugin {
  let config: ResolvedConfig;
  return {
    name: 'node-worker',
    enforce: 'pre',
    config: (user) => (user.build?.ssr ? { experimental: { renderBuiltUrl: besideImporter } } : {}),
    configResolved(resolved) {
      config = resolved;
    },
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const entry = id.slice(0, -SUFFIX.length);
      const url =
        config.command === 'build'
          ? `import.meta.ROLLUP_FILE_URL_${this.emitFile({ type: 'chunk', id: entry })}`
          : JSON.stringify(await bundleAside(entry, config.root));
      return `export default new URL(${url});`;
    },
  };
}
