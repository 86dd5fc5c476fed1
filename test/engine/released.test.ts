import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { readProject, writeProject } from '../../src/engine/file/project-file';
import { RELEASED, releasedProject } from './released';
import { exportedAfresh, useEngine } from './support';

const engine = useEngine();
const opened = () => readProject({ name: 'plate.voxleaf', bytes: releasedProject() });

test('a project of the first release opens whole, and gives the file that it gave then', async () => {
  const { recipe, files, missing } = await opened();
  const { format, version, ...saved } = JSON.parse(RELEASED.json);
  expect(missing).toEqual([]);
  expect(recipe).toMatchObject(saved);
  const bytes = await exportedAfresh(engine, recipe, files);
  expect(createHash('sha256').update(bytes).digest('hex')).toBe(RELEASED.hash);
});

test('a source that can no longer be read is named when its project is saved', async () => {
  const { recipe } = await opened();
  const file = new File([RELEASED.source], 'plate.xyz');
  file.slice = () => ({ arrayBuffer: () => Promise.reject(new DOMException('', 'NotReadableError')) });
  const { stream } = await writeProject(recipe, new Map([[recipe.sources[0].id, file]]));
  await expect(new Response(stream).arrayBuffer()).rejects.toThrow(/^plate\.xyz: cannot be read/);
});
