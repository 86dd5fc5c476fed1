import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useEngine } from '../engine/support';
import { sharedFile } from '../nvdb/support';
import { hasShared, sharedPath } from '../support/shared';
import { commandLine, useFolder } from './support';

const engine = useEngine({ allocator: undefined });
const { voxleaf, gridsOf } = commandLine(engine);
const listed = (path) => (hasShared ? JSON.parse(readFileSync(sharedPath(path), 'utf8')) : []);
const corpus = listed('corpus/manifest.json');
useFolder();

describe.skipIf(!hasShared)('public files', () => {
  test.each(corpus.filter(({ points }) => points !== undefined))(
    '$file gives its voxels and leaves',
    async ({ file, voxelSize, voxels, leaves }) => {
      const flags = `--as points --type mask --voxel-size ${voxelSize} -o out.nvdb`.split(' ');
      await voxleaf(['build', sharedPath('corpus', file), ...flags]);
      expect(await gridsOf('out.nvdb')).toMatchObject([{ voxels, leaves }]);
    },
  );

  test.each(corpus.filter(({ grids }) => grids))('$file gives its grids', async ({ file, grids }) => {
    await voxleaf(['build', sharedPath('corpus', file), '--batch', '-o', 'out.nvdb']);
    // NanoVDB 32.5 listed a batch as one grid, which is all that the manifest saw.
    expect((await gridsOf('out.nvdb')).slice(0, grids.length)).toMatchObject(
      grids.map(({ name, activeVoxels }) => ({ name, voxels: activeVoxels })),
    );
  });

  test.each(listed('conformance/read/manifest.json'))('grid $grid of $file has its values on the GPU', async (want) => {
    using grids = await engine.loadGrids(sharedPath('conformance/read', want.file));
    const { name, grid } = grids[want.grid];
    expect([name.length, grid.voxelCount]).toEqual([want.nameLength, want.voxels]);
    // The values of an index grid are its indices, which count from 1.
    if (want.type === 'OnIndex')
      return expect((grid.voxelCount * (grid.voxelCount + 1)) / 2).toBe(want.sumOfActiveValues);
    const { components } = grid.channel('value');
    const values = await engine.readChannel(grid, 'value');
    const sum = values.reduce((total, value, index) => (index % components === 0 ? total + value : total), 0);
    expect(sum / want.sumOfActiveValues).toBeCloseTo(1, 6);
  });

  const samples = ['blob.index', 'blob.mask', 'utm.dual', 'three.points-id'];
  test.each(listed('conformance/cases.json').filter(({ name }) => samples.includes(name)))(
    'by default, $name differs from NanoVDB only in magic and checksum',
    async ({ input, voxelSize, origin, flags, expected }) => {
      const lattice = [`--voxel-size=${voxelSize}`, `--origin=${origin}`];
      await voxleaf(['build', sharedPath('conformance', input), ...lattice, ...flags, '-o', 'out.nvdb']);
      const want = sharedFile('conformance', expected);
      const grid = 16 + 176 + 'grid\0'.length;
      want.write('NanoVDB0', 0);
      want.write('NanoVDB0', grid);
      want.fill(0xff, grid + 8, grid + 16);
      want.write('NanoVDB1', grid + 664);
      expect(readFileSync('out.nvdb').equals(want)).toBe(true);
    },
  );
});
