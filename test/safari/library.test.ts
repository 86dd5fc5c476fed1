import { execFileSync, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';

const hasJavaScriptCore = !spawnSync('jsc', ['-e', '']).error;

// It loads the library that `npm run build` made.
test.skipIf(!hasJavaScriptCore)("the library loads in Safari's engine, and what it makes can be disposed", () => {
  const [script, library] = [join(import.meta.dirname, 'in-jsc.js'), resolve('dist/browser/index.js')];
  const printed = execFileSync('jsc', ['-m', script, '--', library], { encoding: 'utf8' });
  expect(JSON.parse(printed)).toEqual({
    before: 'undefined',
    symbols: ['symbol', 'symbol'],
    method: 'function',
    isDisposed: true,
    step: { op: 'pad', params: { min: -1, max: 2 } },
  });
});
