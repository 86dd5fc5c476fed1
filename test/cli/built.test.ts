import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import ts from 'typescript';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeLas } from '../../src/writers/las';
import { openInput } from '../../src/readers/open';
import { collect } from '../nvdb/support';
import { blob, CUBE_OBJ, plyOf, useEngine } from '../project/support';
import { commandLine, put, ROOT, sameBytes, useFolder } from './support';

const engine = useEngine({ allocator: undefined });
const { voxleaf, gridsOf } = commandLine(engine);
const hasParallel = spawnSync('parallel', ['--version']).status === 0;
let outDir, cli, env;

beforeAll(async () => {
  // Inside node_modules, where the bundle finds its dependencies.
  mkdirSync(join(ROOT, 'node_modules/.cache'), { recursive: true });
  outDir = mkdtempSync(join(ROOT, 'node_modules/.cache/voxleaf-'));
  await build({ root: ROOT, configFile: join(ROOT, 'vite.lib.config.ts'), mode: 'node', build: { outDir } });
  cli = join(outDir, 'cli.js');
  writeFileSync(join(outDir, 'package.json'), '{"type":"module"}');
  writeFileSync(join(outDir, 'voxleaf'), `#!/bin/sh\nexec "${process.execPath}" "${cli}" "$@"\n`, { mode: 0o755 });
  env = { ...process.env, PATH: outDir + delimiter + process.env.PATH };
});
afterAll(() => rmSync(outDir, { recursive: true }));
useFolder();

const shell = (script) => execFileSync('bash', ['-ec', script], { env, encoding: 'utf8', stdio: 'pipe' });
const lasOf = async (rows) => collect(writeLas((await openInput({ name: 'rows.ply', bytes: plyOf(rows) })).points));
const examples = (page, language) =>
  [...readFileSync(join(ROOT, 'docs', page), 'utf8').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(
    ([, code]) => code,
  );

async function putExampleFiles() {
  mkdirSync('tiles');
  put({
    'scan.las': await lasOf(blob(4000)),
    'part.obj': CUBE_OBJ,
    'tiles/a.las': await lasOf(blob(500)),
    'tiles/b.las': await lasOf(blob(500, [10, 0, 0])),
  });
}

describe.skipIf(process.platform === 'win32')('the built command', () => {
  test.skipIf(!hasParallel)(
    'tiles built under GNU parallel join to the bytes of one build, at survey coordinates',
    async () => {
      // The tiles shift their indices differently, and the first two share voxels.
      const corners = [
        [500_000, 5_400_000, 100],
        [500_008, 5_400_000, 100],
        [500_900, 5_400_700, 100],
      ];
      corners.forEach((corner, index) => put({ [`tile${index}.ply`]: plyOf(blob(400, corner, index)) }));
      shell('parallel --will-cite -j2 voxleaf build {} --voxel-size 0.1 -o {.}.nvdb ::: tile*.ply');
      await voxleaf('build tile2.nvdb tile0.nvdb tile1.nvdb -o joined.nvdb');
      await voxleaf('build tile0.ply tile1.ply tile2.ply --voxel-size 0.1 -o whole.nvdb');
      expect((await gridsOf('tile0.nvdb'))[0].origin).not.toEqual((await gridsOf('tile2.nvdb'))[0].origin);
      expect(sameBytes('joined.nvdb', 'whole.nvdb')).toBe(true);
    },
  );

  test('a disk that takes no more leaves the old file and nothing else', async () => {
    put({ 'a.ply': plyOf(blob()), 'out.nvdb': 'old' });
    await voxleaf('build a.ply --voxel-size 1 -o a.nvdb');
    const limited = 'trap "" XFSZ; ulimit -f 100; voxleaf merge a.nvdb -o out.nvdb';
    const { status, stderr } = spawnSync('bash', ['-c', limited], { env, encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, 'voxleaf: out.nvdb: cannot be written: file too large\n']);
    expect([readdirSync('.'), readFileSync('out.nvdb', 'utf8')]).toEqual([['a.nvdb', 'a.ply', 'out.nvdb'], 'old']);
  });

  test('an interrupted write does too', async () => {
    // Each point has an upper node to itself, so the file takes seconds to write.
    put({ 'a.ply': plyOf(Array.from({ length: 2000 }, (_, index) => [4096 * index, 0, 0])), 'out.nvdb': 'old' });
    const child = spawn(process.execPath, [cli, ...'build a.ply --voxel-size 1 -o out.nvdb'.split(' ')]);
    const watcher = watch('.', () => child.kill('SIGINT'));
    const [status] = await once(child, 'exit');
    watcher.close();
    expect([status, readdirSync('.'), readFileSync('out.nvdb', 'utf8')]).toEqual([130, ['a.ply', 'out.nvdb'], 'old']);
  });

  test.skipIf(!hasParallel)('the examples of docs/cli.md run', async () => {
    await putExampleFiles();
    const lines = examples('cli.md', 'sh').flatMap((code) => code.replaceAll('\\\n', '').trim().split('\n'));
    expect(lines.length).toBeGreaterThan(10);
    for (const line of lines) {
      // The shell expands the words, and this process runs them, which saves compiling the kernels each time.
      if (line.startsWith('voxleaf ')) await voxleaf(shell(`printf '%s\\0' ${line}`).split('\0').slice(1, -1));
      else shell(line);
    }
  });

  test('the examples of docs/library.md run', async () => {
    await putExampleFiles();
    const [first, ...rest] = examples('library.md', 'ts');
    expect(rest.length).toBeGreaterThan(2);
    const isImport = (line) => line.startsWith('import ');
    const imports = [first, ...rest].flatMap((code) => code.split('\n').filter(isImport));
    const body = (code) =>
      code
        .split('\n')
        .filter((line) => !isImport(line))
        .join('\n');
    const program = [...imports, body(first), ...rest.map((code) => `{${body(code)}}`)].join('\n');
    const { outputText } = ts.transpileModule(program, { compilerOptions: { target: 'es2022', module: 'esnext' } });
    writeFileSync(join(outDir, 'example.js'), outputText.replaceAll("'voxleaf'", "'./index.js'"));
    execFileSync(process.execPath, [join(outDir, 'example.js')], { stdio: 'pipe' });
    expect((await gridsOf('scan.nvdb')).map(({ name }) => name)).toEqual(['cells', 'corners']);
  });
});

test('docs/cli.md lists every option and step', async () => {
  const page = readFileSync(join(ROOT, 'docs/cli.md'), 'utf8');
  for (const command of ['build', 'run', 'inspect', 'open']) {
    const { stdout } = await voxleaf(`${command} --help`);
    const steps = stdout.match(/(?<=Steps:\n.*?^ {2})[a-z-]+(?=[:[])/gms) ?? [];
    for (const word of [...stdout.match(/--[a-z-]+/g), ...steps]) expect(page).toContain(word);
  }
});
