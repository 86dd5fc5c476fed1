import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { indexImage } from '../../src/formats/nvdb/image/index-image';
import { pointGridImage } from '../../src/formats/nvdb/point-grid/image';
import { GRID } from '../../src/formats/nvdb/structs';
import { createLattice } from '../../src/model/lattice';
import { pointsFromArray } from '../../src/model/point-array';
import { loadPoints } from '../../src/ops/points/load';
import { voxelize } from '../../src/ops/points/voxelize';
import { gridOf, useGpu } from '../support/gpu';

const context = useGpu();

/** NanoVDB's definition: the CRC32 of the CRC32s of 4 KiB blocks, the last of which takes the remainder. */
function tailChecksum(bytes) {
  const tail = bytes.subarray(GRID.bytes);
  const checksums = new Uint32Array(Math.floor(tail.length / 4096)).map((_, block, { length }) =>
    crc32(tail.subarray(block * 4096, block === length - 1 ? undefined : (block + 1) * 4096)),
  );
  return crc32(checksums);
}

test('a grid larger than one binding has the same bytes in buffers as in windows, and the checksum of the CPU', async () => {
  const { gpu } = context;
  using grid = await gridOf(
    gpu,
    Array.from({ length: 450 }, (_, i) => [(i % 30) * 4096 + i, Math.floor(i / 30) * 4096, i]),
  );
  using image = indexImage(gpu, grid, { name: 'large' });
  expect(image.size).toBeGreaterThan(gpu.maxBufferBytes);
  const bytes = Buffer.from((await image.read(0, image.size)).buffer);
  expect(await image.tailChecksum(image.size)).toBe(tailChecksum(bytes));
  using buffers = await image.toBuffers();
  expect(buffers.length).toBe(2);
  expect(bytes.equals(new Uint8Array(await gpu.read(...buffers)))).toBe(true);
  expect(bytes.readBigUInt64LE(image.size - 16)).toBe(450n);
});

test('points, their scratch and their payload may each be larger than one binding', async () => {
  const { gpu } = context;
  const [voxels, turns] = [2 ** 14, 345];
  // Along z, rank and index agree. Record r lies in voxel r % voxels, and its x tells which record it is.
  const xyz = new Float64Array(3 * voxels * turns);
  for (let record = 0; record < voxels * turns; record++) {
    xyz[3 * record] = record * 2 ** -30;
    xyz[3 * record + 2] = record % voxels;
  }
  expect(xyz.byteLength).toBeGreaterThan(gpu.maxBufferBytes);
  using cloud = await loadPoints(gpu, pointsFromArray(xyz));
  using grid = await voxelize(gpu, cloud, createLattice(1));
  using image = await pointGridImage(gpu, grid, cloud, { name: '', encoding: 'world64' });
  const stored = new Float64Array((await image.read(image.layout.blindData[0], xyz.byteLength)).buffer);
  const wrong = stored.findIndex((value, at) => {
    const position = Math.floor(at / 3);
    return value !== xyz[3 * ((position % turns) * voxels + Math.floor(position / turns)) + (at % 3)];
  });
  expect(wrong).toBe(-1);
});
