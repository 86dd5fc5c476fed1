import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commandLine, put, useFolder } from '../cli/support';
import { useEngine } from '../engine/support';

const { voxleaf, gridsOf } = commandLine(useEngine());
useFolder();

const rowsOf = (path, separator) =>
  readFileSync(join(import.meta.dirname, path), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(separator));

/** The float64 points that NanoVDB was given, in the file that it read. */
function plyOf(input) {
  const points = rowsOf(`inputs/${input}`, ' ');
  const properties = [...'xyz'].map((axis) => `property double ${axis}\n`).join('');
  const header = `ply\nformat binary_little_endian 1.0\nelement vertex ${points.length}\n${properties}end_header\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(Float64Array.from(points.flat(), Number).buffer)]);
}

// The hashes are those of files that NanoVDB 32.9.2's CUDA builders and fVDB's PadGrid wrote.
test.each(rowsOf('hashes.tsv', '\t').slice(1))(
  '%s has the bytes that NanoVDB writes',
  async (_, input, options, hash) => {
    put({ 'in.ply': plyOf(input) });
    await voxleaf(`build in.ply ${options} --name grid --magic current --checksum full -o out.nvdb`);
    if (hash === 'empty') expect(await gridsOf('out.nvdb')).toMatchObject([{ voxels: 0 }]);
    else expect(createHash('sha256').update(readFileSync('out.nvdb')).digest('hex')).toBe(hash);
  },
);
