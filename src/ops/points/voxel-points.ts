import type { Gpu } from '../../gpu/gpu';
import { doublesOf, exactValue, isCompanion, knownOf } from '../../model/channel';
import type { Lattice } from '../../model/lattice';
import { placeAll } from '../../model/placement';
import type { PointAttribute, PointColumn } from '../../model/point-attribute';
import { batchOf } from '../../model/point-batch';
import { ATTRIBUTE_WORDS, type PointInfo, type PointSource } from '../../model/points';
import { type ChannelValues, viewOfChannel } from '../../tree/channels/channel';
import { downloadLeaves } from '../../tree/download';
import type { Channel, Grid } from '../../tree/grid';
import { voxelIndices } from '../../tree/voxel-indices';
import { STEPS_PER_VOXEL } from '../trail/thin';

const BATCH_VOXELS = 2 ** 20;
const ROLES: Partial<Record<string, PointAttribute['role']>> = { class: 'classification', intensity: 'intensity' };

/** The centres of the voxels by rank, in arrays of up to `BATCH_VOXELS`. */
function* centresOf({ voxelSize, origin }: Lattice, origins: Int32Array, masks: Uint32Array, voxels: number) {
  for (const ijk of voxelIndices({ origins, masks }, voxels, BATCH_VOXELS)) {
    const xyz = new Float64Array(ijk.length);
    for (let at = 0; at < ijk.length; at++) xyz[at] = origin[at % 3] + ijk[at] * voxelSize[at % 3];
    yield xyz;
  }
}

/** A voxel without points becomes a skipped record. */
function moveToMeans(xyz: Float64Array, steps: ChannelValues, { voxelSize }: Lattice): void {
  for (let at = 0; at < xyz.length; at++)
    xyz[at] += steps[at] < 0 ? NaN : (steps[at] / STEPS_PER_VOXEL - 0.5) * voxelSize[at % 3];
}

interface Part {
  readonly attribute: PointAttribute;
  readonly channel: Channel;
  readonly exact?: Channel;
  readonly known?: Channel;
  readonly component: number;
}

function partsOf(channel: Channel, all: readonly Channel[]): Part[] {
  const { name, components, semantic, reduction, labels } = channel;
  const exact = doublesOf(all, channel);
  const type = labels ? 'text' : exact ? 'f64' : channel.type === 'rgba8' ? 'u32' : channel.type;
  return Array.from({ length: components }, (_, component) => {
    // Other programs know a normal by these names.
    const part = name === 'normal' && channel.vectorType ? `n${'xyz'[component]}` : `${name}_${component}`;
    const naming = components > 1 ? { name: part, partOf: name } : { name, role: ROLES[name] };
    return {
      attribute: { ...naming, type, semantic, reduction },
      channel,
      exact,
      known: knownOf(all, channel),
      component,
    };
  });
}

function columnOf(
  { channel: { components, labels }, component }: Part,
  words: ChannelValues,
  exact?: ChannelValues,
  known?: ChannelValues,
): PointColumn {
  const originals = exact && new Float64Array(exact.buffer);
  const values = new Float64Array(words.length / components);
  for (let i = 0; i < values.length; i++) {
    const at = i * components + component;
    const value = exactValue(words[at], originals?.[at]);
    values[i] = known?.[at] === 0 || (labels && !(value in labels)) ? NaN : value;
  }
  return { values, labels };
}

/** Returns whether the classes fit. */
function pack(attributes: Uint32Array, [colors, classes, intensities]: (ChannelValues | undefined)[]): boolean {
  const floats = new Float32Array(attributes.buffer);
  for (let i = 0, at = 0; at < attributes.length; i++, at += ATTRIBUTE_WORDS) {
    const color = colors?.[i] ?? 0;
    attributes[at] = ((color & 0xff) | ((color & 0xff00) << 8)) * 257;
    attributes[at + 1] = (((color >>> 16) & 0xff) * 257) | ((classes?.[i] ?? 0) << 16);
    floats[at + 2] = intensities?.[i] ?? 0;
  }
  return classes?.every((label) => (label & 0xffff) === label) ?? true;
}

/**
 * A point for each voxel of a grid without tiles, by rank, with every channel as an attribute. The caller keeps the grid
 * alive. @param means What `meanOffsets` gives. Without it, the points are the voxels' centres.
 */
export function voxelPoints(
  gpu: Gpu,
  grid: Grid,
  given: Pick<PointInfo, 'name' | 'up' | 'crs'>,
  means?: Channel,
): PointSource {
  const { lattice, placement, colors, voxelCount: records } = grid;
  const parts = grid.channels
    .filter((channel) => channel !== colors && !isCompanion(channel))
    .flatMap((channel) => partsOf(channel, grid.channels));
  const [classes, intensities] = Object.values(ROLES).map(
    (role) => parts.find(({ attribute }) => attribute.role === role)?.channel,
  );
  const packed = [colors, classes, intensities];
  const [hasColor, hasClassification, hasIntensity] = packed.map(Boolean);
  const attributes = parts.map(({ attribute }) => attribute);
  return {
    info: { ...given, format: 'Voxels', records, hasColor, hasIntensity, hasClassification, attributes, notices: [] },
    async *batches({ signal, onProgress, columns: names = [] } = {}) {
      const { origins, masks } = await downloadLeaves(gpu, grid.topology);
      const wanted = names.flatMap((name) => parts.find(({ attribute }) => attribute.name === name) ?? []);
      let done = 0;
      for (const xyz of centresOf(lattice, origins, masks, records)) {
        signal?.throwIfAborted();
        const count = xyz.length / 3;
        const rows = new Map<Channel | undefined, ChannelValues>();
        for (const channel of new Set([
          means,
          ...packed,
          ...wanted.flatMap((part) => [part.channel, part.exact, part.known]),
        ])) {
          if (!channel) continue;
          const size = channel.components * 4;
          rows.set(
            channel,
            viewOfChannel(channel, await gpu.read({ buffer: channel.values, offset: done * size, size: count * size })),
          );
        }
        const steps = rows.get(means);
        if (steps) moveToMeans(xyz, steps, lattice);
        if (placement) placeAll(xyz, placement);
        const words = packed.some(Boolean) ? new Uint32Array(count * ATTRIBUTE_WORDS) : undefined;
        const hasWideClasses =
          words &&
          (!pack(
            words,
            packed.map((channel) => rows.get(channel)),
          ) ||
            !!classes?.labels);
        const columns = wanted.map((part) =>
          columnOf(part, rows.get(part.channel) ?? new Uint32Array(), rows.get(part.exact), rows.get(part.known)),
        );
        yield { ...batchOf({ format: 'f64', xyz }), attributes: words, hasWideClasses, columns };
        done += count;
        onProgress?.(done / records);
      }
    },
  };
}
