import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect } from 'vitest';
import { runCli } from '../../src/cli/program';
import { blob, plyOf } from '../engine/support';

export const ROOT = join(import.meta.dirname, '../..');

/** Each test starts in an empty folder of its own. */
export function useFolder() {
  let folder;
  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'voxleaf-'));
    process.chdir(folder);
  });
  afterEach(() => {
    process.chdir(ROOT);
    rmSync(folder, { recursive: true });
  });
}

export function put(files) {
  for (const [name, content] of Object.entries(files)) writeFileSync(name, content);
}

export const [left, right] = [blob(), blob(800, [8, 0, 0], 2)];
export const scans = () => put({ 'a.ply': plyOf(left), 'b.ply': plyOf(right), 'none.ply': plyOf([]) });

export const sameBytes = (a, b) => readFileSync(a).equals(readFileSync(b));

/** Runs commands in this process, on one device. Words are a list, or text to split at spaces. */
export function commandLine(device) {
  async function attempt(words, host = {}) {
    const output = { stdout: '', stderr: '' };
    const stream = (name) => ({ write: (text) => (output[name] += text) });
    const args = typeof words === 'string' ? words.split(' ').filter(Boolean) : words;
    const status = await runCli(args, { stdout: stream('stdout'), stderr: stream('stderr'), device, ...host });
    return { status, ...output };
  }
  async function voxleaf(words) {
    const result = await attempt(words);
    expect(result.status, `${words}: ${result.stderr}`).toBe(0);
    return result;
  }
  const gridsOf = async (file) => JSON.parse((await voxleaf(['inspect', file, '--json'])).stdout).grids;
  return { attempt, voxleaf, gridsOf };
}
