import { dispose } from '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import type { Vec3 } from '../../base/vec3';
import { joinedImages } from '../../formats/nvdb/image/joined';
import type { Gpu } from '../../gpu/gpu';
import type { Cancellable } from '../../tree/source';
import type { ExportSettings } from '../export/settings';
import { type GridToWrite, prepareFile } from './writing';

/** NanoVDB grids in GPU memory. Dispose it once the work that reads it has been submitted. */
export interface GpuImage extends Disposable {
  /** A storage buffer with the first grid at offset 0. It may be longer than `size`. */
  readonly buffer: GPUBuffer;
  readonly size: number;
  /** With their offsets and sizes in bytes. Some types make several grids of one, such as its distances and its colours. */
  readonly grids: readonly { readonly name: string; readonly offset: number; readonly size: number }[];
  /** What to add to the grids' world coordinates to get those of the source. */
  readonly originShift: Vec3;
}

export type ImageOptions = Partial<Omit<ExportSettings, 'format' | 'codec' | 'checksum' | 'magic'>> & Cancellable;

/** The grids that a `.nvdb` file would hold, end to end in one buffer. */
export async function serialise(gpu: Gpu, subjects: GridToWrite | readonly GridToWrite[], options: ImageOptions) {
  using file = await prepareFile(gpu, subjects, { ...options, format: 'nvdb' });
  const { images = [], originShift } = file;
  let size = 0;
  const grids = images.map((image) => ({
    name: image.description.name,
    offset: (size += image.size) - image.size,
    size: image.size,
  }));
  if (size > gpu.maxBufferBytes) {
    const message = `As NanoVDB this takes ${formatBytes(size)}, and one buffer holds ${formatBytes(gpu.maxBufferBytes)}.`;
    throw new CapacityError(message, size / gpu.maxBufferBytes);
  }
  const owned = joinedImages(gpu, images);
  return { owned, size, grids, originShift, [Symbol.dispose]: () => dispose(owned) };
}

/** Grids as NanoVDB lays them out, for shaders of your own. Work that you submit from now on can read them. */
export async function toGpuBuffer(
  gpu: Gpu,
  grids: GridToWrite | readonly GridToWrite[],
  options: ImageOptions = {},
): Promise<GpuImage> {
  const { owned, ...image } = await serialise(gpu, grids, options);
  gpu.flush();
  return { ...image, buffer: owned.allocation.raw };
}
