import { join } from 'node:path';
import { normalizePath, type Plugin } from 'vite';

const SOURCE = normalizePath(join(import.meta.dirname, '../src/'));
const POLYFILL = `${SOURCE}base/disposable.ts`;

/**
 * A class takes `Symbol.dispose` as a key when its module loads, and a bundler orders chunks by their imports alone. So
 * each module that disposes imports the polyfill, whether it ends up in the page, a worker or the library.
 */
export function disposal(): Plugin {
  return {
    name: 'disposal',
    enforce: 'pre',
    transform: {
      filter: { id: /\.tsx?$/, code: /Symbol\.(asyncD|d)ispose|DisposableStack|\busing \w+ (=|of) / },
      handler: (code, id) =>
        id.startsWith(SOURCE) && id !== POLYFILL
          ? { code: `${code}\nimport ${JSON.stringify(POLYFILL)};`, map: null }
          : null,
    },
  };
}
