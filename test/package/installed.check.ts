import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from '@playwright/test';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json';
import playwright from '../../playwright.config';
import { checkParticles, checkViewer } from './examples';
import { PAGES, programOf } from '../docs/pages';

const ROOT = join(import.meta.dirname, '../..');
const EXAMPLES = ['viewer', 'particles'];
const scratch = mkdtempSync(join(tmpdir(), 'voxleaf-package-'));
const [checkout, packed, cloned] = ['checkout', 'packed', 'cloned'].map((name) => join(scratch, name));
// Vitest's NODE_ENV would give a development build.
const env = { ...process.env, NODE_ENV: undefined };

async function run(cwd, words, ...more) {
  const [program, ...args] = words.split(' ');
  const failed = (error) => Promise.reject(new Error(`${error.message}${error.stdout.slice(-3000)}`));
  return (await promisify(execFile)(program, [...args, ...more], { cwd, env }).catch(failed)).stdout;
}

/** A repository of the working tree as it is, with nothing built. */
async function copyCheckout() {
  const paths = (await run(ROOT, 'git ls-files --cached --others --exclude-standard -z')).split('\0');
  for (const path of paths) if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(checkout, path));
  await run(checkout, 'git init');
  await run(checkout, 'git add .');
  await run(checkout, 'git -c user.name=Test -c user.email=test@example.invalid commit --no-gpg-sign -m Copy');
  symlinkSync(join(ROOT, 'node_modules'), join(checkout, 'node_modules'));
}

async function pack() {
  await run(checkout, 'npm run prepare');
  expect(existsSync(join(checkout, 'dist')), 'installing in a checkout builds nothing').toBe(false);
  await run(checkout, 'npm pack');
  const tarball = readdirSync(checkout).find((name) => name.endsWith('.tgz'));
  return join(checkout, tarball);
}

const asWeUse = (name) => `${name}@${manifest.devDependencies[name]}`;

async function install(folder, what) {
  cpSync(join(import.meta.dirname, 'consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private":true,"type":"module"}');
  // Large enough to be read by workers.
  const rows = Array.from({ length: 500_000 }, (_, index) => `${index % 20}.125 ${index % 21}.125 0.125\n`);
  writeFileSync(join(folder, 'scan.xyz'), rows.join(''));
  await run(
    folder,
    'npm install --no-audit --no-fund --prefer-offline',
    what,
    ...['three', '@types/three'].map(asWeUse),
  );
  cpSync(join(folder, 'node_modules/voxleaf/examples'), join(folder, 'examples'), { recursive: true });
}

beforeAll(async () => {
  await copyCheckout();
  await Promise.all([
    pack().then((tarball) => install(packed, tarball)),
    install(cloned, `git+${pathToFileURL(checkout)}`),
  ]);
});
afterAll(() => rmSync(scratch, { recursive: true }));

describe.concurrent.each([
  ['npm pack', packed],
  ['a git URL', cloned],
])('installed from %s', (_, folder) => {
  const bin = 'node_modules/.bin/voxleaf';

  test('brings no React, and the command builds', async () => {
    expect(readdirSync(join(folder, 'node_modules'))).not.toContain('react');
    expect(await run(folder, `${bin} build scan.xyz --voxel-size 1 -o scan.nvdb`)).toContain('420 voxels');
  });

  test('the command serves the editor on loopback', async () => {
    const server = spawn(bin, ['open', '--port', '0', '--no-browser'], { cwd: folder });
    try {
      const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, 'data')));
      const [, script] = /<script type="module".*? src="(.*?)"/.exec(await (await fetch(address)).text());
      expect(await (await fetch(new URL(script, address))).text()).toContain('Download .');
      expect((await fetch(`${address}..%2f..%2fpackage.json`)).status).toBe(404);
    } finally {
      server.kill();
    }
  });

  test("the library runs under Node, with types that accept the manual's examples", async () => {
    const examples = PAGES.filter(programOf).map((page) => [`${page.replaceAll('/', '-')}.ts`, programOf(page)]);
    for (const [name, code] of examples) writeFileSync(join(folder, name), code);
    const flags = '--strict --module nodenext --target es2022 --lib esnext,dom --types node --outDir out webgpu.d.ts';
    const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--typeRoots', join(ROOT, 'node_modules/@types')];
    await run(
      folder,
      'node',
      ...tsc,
      ...flags.split(' '),
      'node.ts',
      'page.ts',
      ...EXAMPLES.map((name) => `examples/${name}/main.ts`),
      ...examples.map(([name]) => name),
    );
    expect(await run(folder, 'node out/node.js')).toBe('16\n');
  });
});

describe('in a Vite app', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch(playwright.use.launchOptions);
    return () => browser.close();
  });

  test.each([
    ['built', packed],
    ['served', cloned],
  ])('that is %s, the library gives the file that the command does', async (kind, folder) => {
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
      expect(page.workers()).not.toEqual([]);
    } finally {
      await server.close();
    }
  });

  test.each([
    ['viewer', checkViewer],
    ['particles', checkParticles],
  ])('the example %s runs', (name, check) => check(browser, join(packed, 'examples', name), join(packed, 'scan.nvdb')));
});
