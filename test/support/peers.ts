import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';

/** A Python with openvdb, laspy, lazrs, trimesh and numpy: readers that owe nothing to ours. `.ci/run` installs one. */
const PYTHON = process.env.VOXLEAF_PYTHON ?? 'python3';

const run = (script, ...args) =>
  spawnSync(PYTHON, ['-c', `import json, sys\n${script}`, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });

/** Tests that need them skip where they are absent. */
export const hasPeers =
  run(`from importlib.util import find_spec\nassert all(map(find_spec, ['openvdb', 'laspy', 'lazrs', 'trimesh']))`)
    .status === 0;

/** Runs a script, with `json` and `sys` imported, and gives the JSON that it prints, if any. */
export function peer(script, ...args) {
  const { status, stdout, stderr } = run(script, ...args);
  expect(status, stderr).toBe(0);
  return stdout.trim() ? JSON.parse(stdout) : undefined;
}
