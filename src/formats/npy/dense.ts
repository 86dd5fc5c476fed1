import shader from '../../../shaders/formats/npy/dense-band.wgsl';
import { asBytes } from '../../base/binary';
import { readAhead } from '../../base/read-ahead';
import { type Box, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet } from '../../model/channel';
import { backgroundBits } from '../../tree/channels/channel';
import { bindBand } from '../../tree/closed-band';
import { downloadLeaves } from '../../tree/download';
import type { Grid } from '../../tree/grid';
import type { Layer } from '../../tree/layer';
import { type ArrayColumn, arrayColumns, arrayValues, readRows } from '../arrays/values';

const SLAB_ELEMENTS = 2 ** 22;

/** Values are moved without being looked at, in words where their size allows. */
type Units = Uint8Array | Int32Array;

function unitsOf(values: ArrayBufferView, rowBytes: number): Units {
  return rowBytes % 4 ? asBytes(values) : new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
}

/** A layer in host memory. Its rows are one for each entry, or one for all. */
interface Paint {
  readonly span: number;
  readonly origins: Int32Array;
  readonly masks: Uint32Array;
  readonly rows: Units;
  readonly isUniform: boolean;
}

interface Slab {
  readonly corner: Vec3;
  readonly size: Vec3;
}

/** Repeats the `width` units at `start` up to `end`. */
function repeat(units: Units, start: number, width: number, end: number): void {
  for (let filled = width; start + filled < end; filled *= 2)
    units.copyWithin(start + filled, start, Math.min(start + filled, end - filled));
}

function paintSlab(units: Units, { corner, size }: Slab, width: number, paint: Paint): void {
  const { span, origins, masks, rows, isUniform } = paint;
  const [layers, height, depth] = size;
  let from = isUniform ? 0 : -width;
  for (let word = 0; word < masks.length; word++) {
    const leaf = (word >>> 4) * 3;
    const x = (origins[leaf] + ((word & 15) >> 1)) * span - corner[0];
    const isInSlab = x + span > 0 && x < layers;
    for (let bits = masks[word]; bits !== 0; bits &= bits - 1) {
      if (!isUniform) from += width;
      if (!isInSlab) continue;
      const slot = (word & 1) * 32 + 31 - Math.clz32(bits & -bits);
      const y = (origins[leaf + 1] + (slot >> 3)) * span - corner[1];
      const z = (origins[leaf + 2] + (slot & 7)) * span - corner[2];
      const near = Math.max(z, 0);
      const length = Math.min(z + span, depth) - near;
      for (let i = Math.max(x, 0); length > 0 && i < Math.min(x + span, layers); i++) {
        for (let j = Math.max(y, 0); j < Math.min(y + span, height); j++) {
          const to = ((i * height + j) * depth + near) * width;
          for (let unit = 0; unit < width; unit++) units[to + unit] = rows[from + unit];
          if (length > 1) repeat(units, to, width, to + length * width);
        }
      }
    }
  }
}

function backgroundOf(column: ArrayColumn, sign = 1) {
  const { channel } = column;
  const bits = backgroundBits({ ...channel, background: channel.background.map((value) => sign * value) });
  const originals = column.exact && backgroundBits(column.exact);
  if (originals && sign < 0) originals[1] ^= 1 << 31;
  return arrayValues(column, bits.buffer as ArrayBuffer, originals?.buffer as ArrayBuffer | undefined);
}

/** Every voxel of a box, in slabs along x: the column's values, or else 1 where a voxel is active. */
export async function* denseSlabs(
  gpu: Gpu,
  grid: Grid,
  column: ArrayColumn | undefined,
  box: Box,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const background = column ? backgroundOf(column) : Uint8Array.of(0);
  const rowBytes = background.byteLength;
  const blank = unitsOf(background, rowBytes);
  async function download(layer: Layer, row?: ArrayBufferView): Promise<Paint> {
    const own = arrayColumns(layer.channels).find(({ channel }) => channel.name === column?.channel.name);
    const values = row ?? (own && readRows(gpu, own, 0, layer.topology.voxelCount));
    const [leaves, rows = Uint8Array.of(1)] = await Promise.all([downloadLeaves(gpu, layer.topology), values]);
    return { ...leaves, span: layer.span, rows: unitsOf(rows, rowBytes), isUniform: Boolean(row) || !own };
  }
  const own = column?.channel.isOwn ? column : undefined;
  const paints = await Promise.all([
    ...(own ? (grid.inside ?? []).map((layer) => download(layer, backgroundOf(own, -1))) : []),
    ...[...(own ? grid.inactive : []), ...grid.layers]
      .filter(({ topology }) => topology.voxelCount > 0)
      .map((layer) => download(layer)),
  ]);
  const band = own && isLevelSet(own.channel) && !grid.inside && grid.topology.voxelCount > 0 ? own : undefined;

  async function fill(slab: Slab): Promise<Uint8Array> {
    const elements = slab.size[0] * slab.size[1] * slab.size[2];
    let units: Units;
    if (band) {
      using result = gpu.allocate(4 * elements);
      gpu.forEach(shader, 'sampleBox', elements, {
        ...bindBand('field', grid.topology, band.channel),
        box: { ...slab },
        result,
      });
      units = unitsOf(arrayValues(band, await gpu.read(result)), rowBytes);
    } else {
      units = unitsOf(new Uint8Array(elements * rowBytes), rowBytes);
      units.set(blank);
      if (blank.some(Boolean)) repeat(units, 0, blank.length, units.length);
    }
    for (const paint of paints) paintSlab(units, slab, blank.length, paint);
    return asBytes(units);
  }

  const [width, height, depth] = vec3((axis) => box.max[axis] - box.min[axis] + 1);
  const step = Math.max(1, Math.floor(SLAB_ELEMENTS / (height * depth)));
  const slabs = Array.from({ length: Math.ceil(width / step) }, (_, slab): Slab => ({
    corner: [box.min[0] + slab * step, box.min[1], box.min[2]],
    size: [Math.min(step, width - slab * step), height, depth],
  }));
  yield* readAhead(slabs, fill, signal);
}
