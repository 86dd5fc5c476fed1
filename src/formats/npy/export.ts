import { CapacityError, InputError } from '../../base/errors';
import { formatBytes } from '../../base/format';
import { Progress, streamOf, type StreamOptions } from '../../base/streams';
import { AXES, vec3 } from '../../base/vec3';
import { worldOf } from '../../model/lattice';
import { placedBy } from '../../model/placement';
import type { Channel } from '../../tree/layer';
import { arrayColumns, bytesPerValue } from '../arrays/values';
import type { ExportedGrid, Exporter } from '../exported';
import type { OutputSettings } from '../settings';
import { denseSlabs } from './dense';
import { npyHeader } from './write-header';

const MAX_BYTES = 2 ** 34;
/** The array is made a layer along x at a time. */
const MAX_LAYER_ELEMENTS = 2 ** 24;

/** An array has no place in the world, so the user is told it, unless the user chose the box. */
function placeNotices({ name, grid, box }: ExportedGrid): string[] {
  const { bounds } = grid;
  if (!bounds) return [];
  if (box) {
    const isCut = AXES.some((axis) => bounds.min[axis] < box.min[axis] || bounds.max[axis] > box.max[axis]);
    return isCut ? [`${name}: The array has the size that was asked for, and leaves out the voxels beyond it.`] : [];
  }
  const centre = placedBy(grid.placement, worldOf(grid.lattice, bounds.min)).map((value) => +value.toPrecision(15));
  return [`${name}: Element [0, 0, 0] is voxel ${bounds.min.join(', ')}, centred on ${centre.join(', ')}.`];
}

export const npyFile: Exporter = async (gpu, grids, settings) => {
  if (grids.length > 1) {
    const names = grids.map(({ name }) => name).slice(0, 4);
    throw new InputError(
      `A .npy holds one grid, not ${grids.length} (${names.join(', ')}). Choose one, or write .npz.`,
    );
  }
  const [item] = grids;
  const { grid, box = grid.bounds } = item;
  const channel = denseChannel(item, settings);
  const column = arrayColumns(grid.channels).find((candidate) => candidate.channel === channel);
  const { type = '|b1', width = 1 } = column ?? {};
  const shape = vec3((axis) => (box ? box.max[axis] - box.min[axis] + 1 : 0));
  const bytes = shape[0] * shape[1] * shape[2] * width * bytesPerValue(type);
  const excess = Math.max(bytes / MAX_BYTES, (shape[1] * shape[2]) / MAX_LAYER_ELEMENTS);
  if (excess > 1) {
    throw new CapacityError(
      `${item.name}: A dense array of ${shape.join(' x ')} (${formatBytes(bytes)}) is too large. Use a larger voxel size, or write .npz.`,
      excess,
    );
  }
  const header = npyHeader(type, width > 1 ? [...shape, width] : shape);
  async function* chunks(options: StreamOptions = {}) {
    const progress = new Progress(bytes, options);
    yield header.slice();
    for await (const slab of box ? denseSlabs(gpu, grid, column, box, options.signal) : []) {
      progress.add(slab.length);
      yield slab;
    }
  }
  return { size: header.length + bytes, notices: placeNotices(item), stream: (options) => streamOf(chunks(options)) };
};

/** The channel that a dense array holds. Without one it holds which voxels are active. */
function denseChannel({ name, grid }: ExportedGrid, { type }: OutputSettings): Channel | undefined {
  if (type === 'mask') return undefined;
  if (type !== 'color') return grid.own;
  if (!grid.colors) throw new InputError(`${name}: has no colours.`);
  return grid.colors;
}
