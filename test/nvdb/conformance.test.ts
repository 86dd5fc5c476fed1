import { describe, expect, test } from 'vitest';
import { viewOf } from '../../src/base/binary';
import { getRootKey } from '../../src/formats/nvdb/binary';
import { writeContainer } from '../../src/formats/nvdb/container';
import { containerSize } from '../../src/formats/nvdb/container-size';
import { describeGrid } from '../../src/formats/nvdb/head';
import { readGridHeader } from '../../src/formats/nvdb/header';
import { nodeLayout } from '../../src/formats/nvdb/layout';
import { hasShared } from '../support/shared';
import { collect, conformanceFiles, sharedFile, sourceOf } from './support';

describe.skipIf(!hasShared)("files from NanoVDB's CUDA builders", () => {
  test.each(conformanceFiles)('%s is rebuilt from its description and its nodes', async (name) => {
    const file = sharedFile('conformance', name);
    const stored = file.subarray(16 + 176 + 'grid\0'.length);
    const header = await readGridHeader(sourceOf(stored));
    const { rootBytes, rootTileBytes } = nodeLayout(header.type);
    const { layout, pieces } = describeGrid({
      ...header,
      transform: { matrix: header.map.slice(0, 9), translation: header.map.slice(18, 21) },
      upperOrigins: Array.from({ length: header.uppers }, (_, i) =>
        getRootKey(viewOf(stored), header.root + rootBytes + i * rootTileBytes),
      ),
      points: header.blind[0]?.valueCount,
      activeTiles: undefined,
    });

    const grid = Buffer.alloc(layout.size);
    stored.copy(grid, layout.upper, layout.upper, layout.blindMetadata);
    for (const offset of layout.blindData) stored.copy(grid, offset, offset);
    for (const { offset, bytes } of pieces) grid.set(bytes, offset);
    const written = await collect(writeContainer([sourceOf(grid)], { magic: 'current', checksum: 'full' }));
    expect(written.equals(file)).toBe(true);
    expect(containerSize([header], { magic: 'current' })).toBe(file.length);
  });
});
