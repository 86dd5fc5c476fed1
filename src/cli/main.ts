#!/usr/bin/env node
import { failure, removePartialFiles } from './output';
import { runCli } from './program';
import { Terminal } from './terminal';

const host = {
  // Asking for it opens it, which could take it from a shell's loop.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
};

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.once(signal, () => {
    removePartialFiles();
    // A shell leaves its loop only if the command dies of the signal.
    process.kill(process.pid, signal);
  });
}
process.on('exit', removePartialFiles);
process.on('uncaughtException', (error) => process.exit(new Terminal(host).fail(error)));
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may leave early.
  if (error.code !== 'EPIPE') failure('Standard output', 'written')(error);
});

process.exitCode = await runCli(process.argv.slice(2), host);
// An orderly end takes the GPU's driver a tenth of a second. A write that has failed says so before this turn.
setImmediate(() => {
  if (process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
});
