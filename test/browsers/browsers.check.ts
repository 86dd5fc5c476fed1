import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import sirv from 'sirv';
import { build } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import { engineWorker } from '../../tools/engine-worker-plugin';
import { wgsl } from '../../tools/wgsl-plugin';
import { builds } from './builds';
import { launch } from './launch';

const root = join(import.meta.dirname, '../..');
const outDir = join(root, 'node_modules/.cache/browsers');

/** Default imports only: a fragment, imported for its constants, does not compile by itself. */
const SHADER_IMPORT = /(?<=import \w+(?:, \{[^}]*\})? from '[./]+)shaders\/\S+\.wgsl(?=')/g;
const sources = readdirSync(join(root, 'src'), { recursive: true }).filter((path) => /\.tsx?$/.test(path));
const shaderPaths = [
  ...new Set(sources.flatMap((path) => readFileSync(join(root, 'src', path), 'utf8').match(SHADER_IMPORT) ?? [])),
];

/** The module `virtual:shaders`: every shader that the sources import, by path. */
const shaderList = {
  name: 'shader-list',
  resolveId: (id) => (id === 'virtual:shaders' ? id : undefined),
  load(id) {
    if (id !== 'virtual:shaders') return;
    const imports = shaderPaths.map((path, index) => `import s${index} from ${JSON.stringify(join(root, path))};`);
    return `${imports.join('\n')}\nexport default { ${shaderPaths.map((path, index) => `'${path}': s${index}`)} };`;
  },
};

async function reportOf(browser, query = '') {
  const files = sirv(outDir);
  const server = createServer((request, response) => {
    if (request.method !== 'POST') return files(request, response);
    void json(request).then((report) => server.emit('report', report) && response.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await using page = launch(browser, `http://127.0.0.1:${server.address().port}/${query}`);
    const [report] = await Promise.race([once(server, 'report', { signal: AbortSignal.timeout(600_000) }), page.ended]);
    if (report.error) throw new Error(`${browser}: ${report.error}`);
    return report;
  } finally {
    server.close();
  }
}

let firefox, chromium;

beforeAll(async () => {
  await build({
    configFile: false,
    root: import.meta.dirname,
    logLevel: 'error',
    plugins: [shaderList, wgsl(), engineWorker()],
    oxc: { target: 'es2022' },
    worker: { format: 'es' },
    build: { outDir, emptyOutDir: true, target: 'es2022', minify: false },
  });
  [firefox, chromium] = await Promise.all([reportOf('firefox', '?compile'), reportOf('chromium')]);
});

test.each(shaderPaths)('Firefox compiles %s', (path) => {
  expect(firefox.shaders[path]).toBeNull();
});

test.each(Object.keys(builds))('Firefox and Chromium write the same bytes for %s', (name) => {
  expect(chromium.builds[name]).toEqual({ size: expect.any(Number), sha256: expect.any(String) });
  expect(firefox.builds[name]).toEqual(chromium.builds[name]);
});

test('in both browsers, a fault fails its readback however often it has come before', () => {
  for (const { afterFaults } of [firefox, chromium]) expect(afterFaults).toEqual(['WebGPU refused a command']);
});

test("Firefox builds, exports and draws in the editor's worker", () => {
  expect(chromium.worker.voxels).toBe(100);
  expect(firefox.worker).toEqual({ ...chromium.worker, isRed: true, picked: 0 });
});

test('each build gives a file of its own', () => {
  expect(new Set(Object.values(chromium.builds).map(({ sha256 }) => sha256)).size).toBe(Object.keys(builds).length);
});
