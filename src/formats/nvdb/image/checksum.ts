import shader from '../../../../shaders/formats/nvdb/crc32.wgsl';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import { CRC_BLOCK_BYTES, foldBlockChecksums, tailBlockCount } from '../checksum';
import { CRC_TABLES } from '../crc32';
import { GRID } from '../structs';

const WINDOW_BLOCKS = 2 ** 14;

export async function tailChecksumOnGpu(
  gpu: Gpu,
  gridSize: number,
  windowOf: (start: number, length: number) => OwnedBuffer,
  signal?: AbortSignal,
): Promise<number> {
  const blocks = tailBlockCount(gridSize);
  using checksums = gpu.allocate(blocks * 4);
  using tables = gpu.holding(CRC_TABLES.subarray(0, 1024));
  for (let firstBlock = 0; firstBlock < blocks; firstBlock += WINDOW_BLOCKS) {
    signal?.throwIfAborted();
    const blockCount = Math.min(WINDOW_BLOCKS, blocks - firstBlock);
    const start = GRID.bytes + firstBlock * CRC_BLOCK_BYTES;
    const length = firstBlock + blockCount === blocks ? gridSize - start : blockCount * CRC_BLOCK_BYTES;
    using window = windowOf(start, length);
    const params = { firstBlock, blockCount, quadCount: length / 16 };
    gpu.forEach(shader, 'checksumBlocks', { count: blockCount, steps: 256 }, { params, tables, window, checksums });
    // Waiting keeps one window alive at a time, whatever the allocator.
    await gpu.idle();
  }
  return foldBlockChecksums(new Uint32Array(await gpu.read(checksums)));
}
