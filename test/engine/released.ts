import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';

const read = (name) => readFileSync(join(import.meta.dirname, 'released', name));

/**
 * A project as Voxleaf 0.1 (commit 189abcf) saved it: the two entries of its `.voxleaf`, and the SHA-256 of the file that
 * `voxleaf run` of that version made of it.
 */
export const RELEASED = {
  json: read('project.json').toString(),
  source: read('plate.xyz'),
  hash: read('output.sha256').toString().trim(),
};

export const releasedProject = () =>
  zipSync({ 'project.json': read('project.json'), 'sources/0': RELEASED.source }, { level: 0 });
