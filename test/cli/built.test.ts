import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { blob, plyOf, useEngine } from '../engine/support';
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
    put({ 'a.ply': plyOf(Array.from({ length: 500 }, (_, index) => [4096 * index, 0, 0])), 'out.nvdb': 'old' });
    const child = spawn(process.execPath, [cli, ...'build a.ply --voxel-size 1 -o out.nvdb'.split(' ')]);
    const watcher = watch('.', () => child.kill('SIGINT'));
    const [, signal] = await once(child, 'exit');
    watcher.close();
    expect([signal, readdirSync('.'), readFileSync('out.nvdb', 'utf8')]).toEqual([
      'SIGINT',
      ['a.ply', 'out.nvdb'],
      'old',
    ]);
  });

  test.skipIf(!existsSync('/dev/full'))('a report that cannot be printed is a failure, unless its reader left', () => {
    const { status, stderr } = spawnSync('bash', ['-c', 'voxleaf --help > /dev/full'], { env, encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, 'voxleaf: Standard output: cannot be written: no space left on device\n']);
    expect(shell('set -o pipefail; voxleaf --help 2>&1 | true')).toBe('');
  });
});
