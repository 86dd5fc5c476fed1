import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { openInput } from '../../src/engine/open';
import { STEP_NAMES } from '../../src/engine/steps/step';
import { writeLas } from '../../src/formats/las/write';
import { commandLine, put, ROOT, useFolder } from '../cli/support';
import { blob, CUBE_OBJ, plyOf, useEngine } from '../engine/support';
import { collect } from '../nvdb/support';
import { GUIDES } from './guides';
import { commandsOf, PAGES, programOf, textOf } from './pages';

const engine = useEngine();
const { voxleaf } = commandLine(engine);
const hasParallel = spawnSync('parallel', ['--version']).status === 0;
useFolder();

const lasOf = async (rows) => collect(writeLas((await openInput({ name: 'rows.ply', bytes: plyOf(rows) })).points));

function stlOf(obj) {
  const statements = (keyword) => obj.match(new RegExp(`(?<=^${keyword} ).*`, 'gm'));
  const vertex = (number) => `vertex ${statements('v')[number - 1]}`;
  const facet = (corners) => ['facet normal 0 0 0', 'outer loop', ...corners.map(vertex), 'endloop', 'endfacet'];
  const facets = statements('f').flatMap((face) => {
    const [a, b, c, d] = face.split(' ');
    return [...facet([a, b, c]), ...facet([a, c, d])];
  });
  return ['solid part', ...facets, 'endsolid part\n'].join('\n');
}

beforeEach(async () => {
  const scan = await lasOf(blob(4000));
  mkdirSync('survey');
  put({
    'scan.las': scan,
    'scan.laz': scan,
    'scan.ply': plyOf(blob(4000)),
    'pegs.csv': '7,10.5,20.5,3.25,2\n4,11.5,21.5,3.75,6\n',
    'part.obj': CUBE_OBJ,
    'part.stl': stlOf(CUBE_OBJ),
    'survey/a.las': await lasOf(blob(500)),
    'survey/b.las': await lasOf(blob(500, [10, 0, 0])),
  });
});

/** The words of each call that the shell makes of a line, for this process to run. */
function callsOf(line) {
  mkdirSync('.bin', { recursive: true });
  writeFileSync('.bin/voxleaf', `#!/bin/sh\nprintf '%s\\0' "$@" >> .bin/call-$$\n`, { mode: 0o755 });
  const env = { ...process.env, PATH: resolve('.bin') + delimiter + process.env.PATH };
  const script = `${line}\nfor call in .bin/call-*; do cat $call; echo; rm $call; done`;
  const calls = execFileSync('bash', ['-ec', script], { env, encoding: 'utf8' });
  return calls.match(/.+(?=\0\n)/g).map((call) => call.split('\0'));
}

describe.skipIf(process.platform === 'win32' || !hasParallel)('the commands', () => {
  test.each(PAGES.filter((page) => commandsOf(page).length > 0))('of %s succeed', async (page) => {
    await GUIDES[page]?.prepare({ engine, lasOf });
    for (const line of commandsOf(page)) for (const words of callsOf(line)) await voxleaf(words);
    await GUIDES[page]?.check({ engine });
  });
});

test.each(PAGES.filter(programOf))('the code of %s runs, and writes valid files', async (page) => {
  using _quiet = vi.spyOn(console, 'log').mockReturnValue();
  const program = programOf(page)
    .replaceAll("'voxleaf'", JSON.stringify(join(ROOT, 'test/docs/library')))
    .replaceAll("'voxleaf/wgsl'", JSON.stringify(join(ROOT, 'src/wgsl')));
  put({ 'example.ts': program });
  await import(resolve('example.ts'));
  for (const name of readdirSync('.')) {
    expect(statSync(name).size, name).toBeGreaterThan(0);
    if (name.endsWith('.nvdb')) await voxleaf(['validate', name]);
  }
});

test('docs/cli.md has every option', async () => {
  for (const command of ['build', 'run', 'inspect', 'merge', 'open']) {
    const { stdout } = await voxleaf(`${command} --help`);
    for (const word of stdout.match(/--[a-z-]+/g)) expect(textOf('docs/cli.md')).toContain(word);
  }
});

test('docs/library.md has every method', () => {
  const methods = Object.keys(engine).filter(
    (name) => typeof engine[name] === 'function' && !STEP_NAMES.includes(name),
  );
  expect(methods.filter((name) => !new RegExp(`\`${name}[(\`]`).test(textOf('docs/library.md')))).toEqual([]);
});
