import { describe, expect, test } from 'vitest';
import { decodeGrid } from '../../src/formats/nvdb/decode';
import { decodeTree, WHOLE_NUMBERS } from '../../src/formats/nvdb/decode-tree';
import { inspect } from '../../src/formats/nvdb/inspect';
import { merge, split } from '../../src/formats/nvdb/merge';
import { validateFile } from '../../src/formats/nvdb/validate';
import { hasShared } from '../support/shared';
import { collect, conformanceFiles, countVoxels, failures, openBytes, sharedFile, voxelsOf } from './support';

const manifest = (...parts) => (hasShared ? JSON.parse(sharedFile(...parts).toString()) : []);
const openRead = (name) => openBytes(sharedFile('conformance/read', name), name);
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.skipIf(!hasShared)("files from NanoVDB's own tools", () => {
  test.each(manifest('conformance/read/manifest.json'))('$file, grid $grid', async (want) => {
    const file = await openRead(want.file);
    const { type, voxels, leaves, activeTiles } = want;
    const report = inspect(file).grids[want.grid];
    expect(report).toMatchObject({ type, class: want.class, voxels, leaves, activeTiles });
    expect(report.name).toHaveLength(want.nameLength);
    expect(sum(report.sections.map(({ size, padding }) => size + padding))).toBe(report.bytes);
    expect(failures(await validateFile(file))).toEqual([]);

    const stored = file.grids[want.grid];
    const grid = await decodeGrid(stored);
    expect(countVoxels(grid)).toBe(voxels);
    const indices = async () => (await decodeTree(stored, stored.header, WHOLE_NUMBERS)).words.values;
    const total = sum(type === 'OnIndex' ? await indices() : Object.values(voxelsOf(grid)).map(([first]) => first));
    expect(total / want.sumOfActiveValues).toBeCloseTo(1, 6);
  });

  test("an index grid's channel gives the voxels of the float grid that it was made from", async () => {
    const [indexed, plain] = await Promise.all(
      ['onindex-channel', 'sphere-float'].map(async (name) => decodeGrid((await openRead(`${name}.nvdb.gz`)).grids[0])),
    );
    expect(voxelsOf(indexed)).toEqual(voxelsOf(plain));
    expect([indexed.volumeClass, indexed.channels[0].rest[0]]).toEqual(['levelSet', 3]);
  });

  test.each(manifest('corpus/manifest.json').filter(({ format }) => format === 'nvdb'))('$file', async (want) => {
    const file = await openBytes(sharedFile('corpus', want.file), want.file);
    // NanoVDB 32.5 listed a batch as one grid, which is all that the manifest saw.
    expect(file.grids).toHaveLength(file.grids[0].header.count);
    for (const [index, { name, activeVoxels, voxelSize, indexMin, indexMax }] of want.grids.entries()) {
      expect(inspect(file).grids[index].indexBounds).toEqual({ min: indexMin, max: indexMax });
      const grid = await decodeGrid(file.grids[index]);
      expect(grid).toMatchObject({ name, voxelSize });
      expect(countVoxels(grid)).toBe(activeVoxels);
    }
    // The checksums stored in this file do not match its headers.
    const stale = want.file === 'fvdb_batch.nvdb' ? Array(4).fill({ name: 'checksum' }) : [];
    expect(failures(await validateFile(file))).toMatchObject(stale);
    for (const checksum of ['keep', 'full']) {
      const merged = await openBytes(await collect(merge([file, file], { checksum })));
      expect(failures(await validateFile(merged))).toEqual([]);
    }
  });

  test.each(conformanceFiles)('%s is valid, and split gives it back', async (name) => {
    const bytes = sharedFile('conformance', name);
    const file = await openBytes(bytes, name);
    expect(failures(await validateFile(file))).toEqual([]);
    const { header } = file.grids[0];
    const grid = await decodeGrid(file.grids[0]);
    expect(countVoxels(grid)).toBe(header.voxels);
    if (header.type === 'Point') expect(sum(grid.channels[0].values)).toBe(header.blind[0].valueCount);
    expect((await collect(split(file, { magic: 'current' })[0].stream())).equals(bytes)).toBe(true);
  });

  test("merging two segments gives NanoVDB's file of two grids", async () => {
    const merged = await collect(merge([await openRead('two-segments.nvdb.gz')], { magic: 'current' }));
    expect(merged.equals(sharedFile('conformance/read/two-grids.nvdb.gz'))).toBe(true);
  });
});
