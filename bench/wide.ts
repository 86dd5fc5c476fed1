/**
 * Times whole commands, for every step, build mode and format, on generated input and on ten times as much.
 * Usage: wide.js [--only REGEX] [--warm] [--cli PATH] [--size POINTS] [--keep FOLDER]
 * With --warm, they run in this process with their kernels compiled, so that starting up does not hide how they grow.
 */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { runCli } from '../src/cli/program';
import { type Device, openDevice } from '../src/engine/device';
import { FORMATS } from '../src/engine/registry/formats';
import { temporaryFolder } from './folder';
import { type Feature, featuresOf, hasSample } from './wide-features';
import { saveInputs } from './wide-inputs';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    warm: { type: 'boolean' },
    cli: { type: 'string', default: 'dist/node/cli.js' },
    size: { type: 'string', default: '500000' },
    keep: { type: 'string' },
  },
});
const cli = resolve(flags.cli);

async function outputOf(words: readonly string[], device: Device | undefined): Promise<string> {
  if (!device)
    return execFileSync(process.execPath, [cli, ...words], { encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity });
  let output = '';
  const stream = { write: (text: string | Uint8Array) => (output += String(text)) };
  if ((await runCli(words, { stdout: stream, stderr: stream, device })) !== 0) throw new Error(output);
  return output;
}

/** In seconds. A match without a number counts as one. */
async function timed(features: readonly Feature[], index: number, device?: Device): Promise<number> {
  const [name, command, counted, least, most = least] = features[index];
  // An input may be the output of a command that --only left out.
  for (const file of command.split(' -o ')[0].split(/[ :]/)) {
    const writer = features.findIndex(([, other]) => other.endsWith(` -o ${file}`));
    if (writer >= 0 && !existsSync(file)) await timed(features, writer, device);
  }
  const start = performance.now();
  const output = await outputOf(command.split(' '), device);
  const seconds = (performance.now() - start) / 1000;
  const count = [...output.matchAll(counted)].reduce(
    (sum, [, text = '1']) => sum + Number(text.replaceAll(',', '')),
    0,
  );
  if (count < least || count > most) throw new Error(`${name} gave ${count}, not ${least} to ${most}:\n${output}`);
  return seconds;
}

using temporary = temporaryFolder();
await using device = flags.warm ? await openDevice() : undefined;
const runs = [];
for (const size of [Number(flags.size), 10 * Number(flags.size)]) {
  const folder = join(resolve(flags.keep ?? temporary.path), `${size}`);
  const features = featuresOf(await saveInputs(folder, size));
  const time = (index: number) => (process.chdir(folder), timed(features, index, device));
  runs.push({ size, features, time });
}
const [small, large] = runs;
// The first command also fills the driver's cache of shaders.
await small.time(0);
const row = (name: string, ...cells: string[]) => name.padEnd(24) + cells.map((cell) => cell.padStart(12)).join('');
console.log(row('seconds, for points', `${small.size}`, `${large.size}`, 'ratio'));
for (const [index, [name]] of small.features.entries()) {
  if (!new RegExp(flags.only).test(name)) continue;
  try {
    if (device) await small.time(index);
    const [once, tenfold] = [await small.time(index), await large.time(index)];
    console.log(row(name, once.toFixed(3), tenfold.toFixed(3), (tenfold / once).toFixed(1)));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
const unread = FORMATS.filter(({ extensions }) => extensions.length > 0 && !extensions.some(hasSample));
console.log(`Nothing here writes these, so reading them is not timed: ${unread.map(({ label }) => label).join(', ')}`);
process.chdir(import.meta.dirname);
