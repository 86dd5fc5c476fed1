#!/usr/bin/env node
import { removePartialFiles } from './output';
import { runCli } from './program';
import { constants } from 'node:os';

for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(name, () => process.exit(128 + constants.signals[name]));
}
process.on('exit', removePartialFiles);
// A reader such as `head` may leave early.
process.stdout.on('error', () => undefined);

process.exitCode = await runCli(process.argv.slice(2), { stdout: process.stdout, stderr: process.stderr });
