import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchOptions } from '../../e2e/browser';

const ROOT = join(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'voxleaf-package-'));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
afterAll(() => rmSync(scratch, { recursive: true }));

/** Each gives what `npm install` takes. The git URL has what is committed. */
const WAYS = {
  'npm pack'() {
    run(ROOT, 'npm', 'pack', '--pack-destination', scratch);
    return join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': () => `git+${pathToFileURL(ROOT)}`,
};

describe.each(Object.keys(WAYS))('installed from %s', (way) => {
  const folder = join(scratch, way);
  const bin = join(folder, 'node_modules/.bin/voxleaf');
  let browser;

  beforeAll(async () => {
    mkdirSync(folder);
    cpSync(join(import.meta.dirname, 'consumer'), folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{"private":true,"type":"module"}');
    // Large enough to be read by workers.
    const rows = Array.from({ length: 1_000_000 }, (_, index) => `${index % 20}.125 ${index % 21}.125 0.125\n`);
    writeFileSync(join(folder, 'scan.xyz'), rows.join(''));
    run(folder, 'npm', 'install', '--no-audit', '--no-fund', WAYS[way]());
    browser = await chromium.launch(launchOptions());
    return () => browser.close();
  });

  test('brings no React, and the command builds', () => {
    expect(readdirSync(join(folder, 'node_modules'))).not.toContain('react');
    expect(run(folder, bin, 'build', 'scan.xyz', '--voxel-size', '1', '-o', 'scan.nvdb')).toContain('420 voxels');
  });

  test('the command serves the editor on loopback', async () => {
    const server = spawn(bin, ['open', '--port', '0', '--no-browser']);
    try {
      const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, 'data')));
      const page = await browser.newPage({ viewport: { width: 1024, height: 500 } });
      await page.goto(address);
      await page.getByRole('button', { name: 'Download .nvdb' }).waitFor({ timeout: 120_000 });
      await page.close();
      expect((await fetch(`${address}..%2f..%2fpackage.json`)).status).toBe(404);
    } finally {
      server.kill();
    }
  });

  test('the library runs under Node, with types', () => {
    const flags = '--strict --module nodenext --target es2022 --lib esnext,dom --outDir out node.ts page.ts';
    run(folder, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags.split(' '));
    expect(run(folder, process.execPath, 'out/node.js')).toBe('16\n');
  });

  test.each(['built', 'served'])('the library runs in a %s Vite app', async (kind) => {
    const address = { host: '127.0.0.1', port: 0 };
    const config = { root: folder, configFile: false, logLevel: 'error', server: address, preview: address };
    if (kind === 'built') await build(config);
    const server = kind === 'built' ? await preview(config) : await (await createServer(config)).listen();
    try {
      const page = await browser.newPage();
      await page.goto(server.resolvedUrls.local[0]);
      await page.locator('input').setInputFiles(join(folder, 'scan.xyz'));
      const size = await page.locator('output').textContent({ timeout: 120_000 });
      expect(size).toBe(String(statSync(join(folder, 'scan.nvdb')).size));
    } finally {
      await server.close();
    }
  });
});
