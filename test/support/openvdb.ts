import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';

const runPython = (script, ...args) =>
  spawnSync('/usr/bin/python3', ['-c', `import json, sys, pyopenvdb as vdb\n${script}`, ...args], { encoding: 'utf8' });
export const hasOpenVdb = runPython('').status === 0;

/** Runs a script with Debian's OpenVDB imported as `vdb`, and gives what it prints. */
export function python(script, ...args) {
  const { status, stdout, stderr } = runPython(script, ...args);
  expect(status, stderr).toBe(0);
  return stdout;
}
