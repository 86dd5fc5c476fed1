import { dispose } from '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import type { Lattice } from '../../model/lattice';
import { batchOf } from '../../model/point-batch';
import { ATTRIBUTE_WORDS, type PointInfo, type PointSource } from '../../model/points';
import { downloadLeaves } from '../../tree/download';
import type { Channel, Grid } from '../../tree/grid';

const BATCH_VOXELS = 2 ** 20;

/** The centres of the voxels by rank, in arrays of up to `BATCH_VOXELS`. */
function* centresOf({ voxelSize, origin }: Lattice, origins: Int32Array, masks: Uint32Array, voxels: number) {
  let xyz = new Float64Array(Math.min(voxels, BATCH_VOXELS) * 3);
  let at = 0;
  for (let word = 0; word < masks.length; word++) {
    const leaf = (word >>> 4) * 3;
    for (let bits = masks[word]; bits !== 0; bits &= bits - 1) {
      const slot = (word & 15) * 32 + 31 - Math.clz32(bits & -bits);
      xyz[at++] = origin[0] + (origins[leaf] + (slot >> 6)) * voxelSize[0];
      xyz[at++] = origin[1] + (origins[leaf + 1] + ((slot >> 3) & 7)) * voxelSize[1];
      xyz[at++] = origin[2] + (origins[leaf + 2] + (slot & 7)) * voxelSize[2];
      if (at < xyz.length) continue;
      voxels -= at / 3;
      yield xyz;
      xyz = new Float64Array(Math.min(voxels, BATCH_VOXELS) * 3);
      at = 0;
    }
  }
}

function scalarChannel(grid: Grid, name: string, type: Channel['type']): Channel | undefined {
  const channel = grid.channel(name);
  return channel?.type === type && channel.components === 1 ? channel : undefined;
}

async function readAttributes(gpu: Gpu, channels: readonly (Channel | undefined)[], first: number, count: number) {
  const [colors, classes, intensities] = await Promise.all(
    channels.map(async (channel) =>
      channel
        ? new Uint32Array(await gpu.read({ buffer: channel.values, offset: first * 4, size: count * 4 }))
        : new Uint32Array(count),
    ),
  );
  const attributes = new Uint32Array(count * ATTRIBUTE_WORDS);
  for (let i = 0; i < count; i++) {
    const color = colors[i];
    attributes[i * ATTRIBUTE_WORDS] = ((color & 0xff) | ((color & 0xff00) << 8)) * 257;
    attributes[i * ATTRIBUTE_WORDS + 1] = (((color >>> 16) & 0xff) * 257) | (classes[i] << 16);
    attributes[i * ATTRIBUTE_WORDS + 2] = intensities[i];
  }
  return attributes;
}

/** A point at the centre of each voxel, by rank, with the grid's `color`, `class` and `intensity`. */
export function voxelPoints(
  gpu: Gpu,
  source: Grid,
  { name, up, crs }: Pick<PointInfo, 'name' | 'up' | 'crs'>,
): PointSource & Disposable {
  const grid = source.share();
  const records = grid.voxelCount;
  const channels = [grid.colors, scalarChannel(grid, 'class', 'u32'), scalarChannel(grid, 'intensity', 'f32')];
  const [hasColor, hasClassification, hasIntensity] = channels.map(Boolean);
  return {
    info: { name, format: 'Voxel centres', records, hasColor, hasIntensity, hasClassification, up, crs, notices: [] },
    async *batches({ signal, onProgress } = {}) {
      const { origins, masks } = await downloadLeaves(gpu, grid.topology);
      let done = 0;
      for (const xyz of centresOf(grid.lattice, origins, masks, records)) {
        signal?.throwIfAborted();
        const batch = batchOf({ format: 'f64', xyz });
        const attributes = channels.some(Boolean)
          ? await readAttributes(gpu, channels, done, batch.records)
          : undefined;
        yield { ...batch, attributes };
        done += batch.records;
        onProgress?.(done / records);
      }
    },
    [Symbol.dispose]: () => dispose(grid),
  };
}
