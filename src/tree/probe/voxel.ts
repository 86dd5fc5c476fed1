import shader from '../../../shaders/tree/probe/voxel.wgsl';
import { popCount } from '../../base/bits';
import { InputError } from '../../base/errors';
import { vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { doublesOf, exactValue, isCompanion } from '../../model/channel';
import { viewOfChannel } from '../channels/channel';
import type { Channel, Grid } from '../grid';
import type { Layer, Span } from '../layer';

export interface ProbedNode {
  /** Among the nodes of its level, in file order. */
  readonly index: number;
  readonly origin: Vec3;
}

export interface VoxelProbe {
  readonly active: boolean;
  /** Among the active voxels, from 0. An `OnIndex` grid gives the voxel this plus one. */
  readonly rank: number | null;
  /** The width of the tile that holds it, if one does. Such a voxel has no rank. */
  readonly tile?: Span;
  /** By channel, for an active voxel, or for an inactive one whose value is not the background. A colour is red, green, blue and alpha from 0 to 255. */
  readonly values: Readonly<Record<string, readonly number[]>>;
  readonly upper: ProbedNode | null;
  readonly lower: ProbedNode | null;
  readonly leaf: ProbedNode | null;
  /** The leaf's sixteen words. Voxel x,y,z is bit `x * 64 + y * 8 + z`. */
  readonly mask: Uint32Array | null;
}

const NONE = 0xffffffff;
const [NODES, FIRST_VOXEL, SLABS] = shader.structs.Path.fields;

export function checkVoxel(voxel: Vec3): void {
  if (voxel.some((index) => index !== (index | 0)))
    throw new InputError(`A voxel's indices are 32-bit whole numbers, not ${voxel.join(', ')}.`);
}

async function valuesAt(gpu: Gpu, channels: readonly Channel[], rank: number): Promise<VoxelProbe['values']> {
  const read = ({ values: buffer, components }: Channel) =>
    gpu.read({ buffer, offset: rank * components * 4, size: components * 4 });
  const entries = channels
    .filter((channel) => !isCompanion(channel))
    .map(async (channel) => {
      const exact = doublesOf(channels, channel);
      const [bytes, originals] = await Promise.all([read(channel), exact ? read(exact) : new ArrayBuffer()]);
      const values = channel.type === 'rgba8' ? new Uint8Array(bytes) : viewOfChannel(channel, bytes);
      return [channel.name, [...values].map((value, at) => exactValue(value, new Float64Array(originals).at(at)))];
    });
  return Object.fromEntries(await Promise.all(entries));
}

async function probeLayer(gpu: Gpu, { topology, channels }: Layer, voxel: Vec3): Promise<VoxelProbe> {
  using path = gpu.zeroed(shader.structs.Path.size);
  gpu.run(shader, 'findPath', 1, { ...topology.bind('grid'), params: { voxel }, path });
  const bytes = await gpu.read(path);
  const indices = new Uint32Array(bytes, NODES.offset, 3);
  const [upper, lower, leaf] = [12, 7, 3].map((bits, level) =>
    indices[level] === NONE ? null : { index: indices[level], origin: vec3((axis) => (voxel[axis] >> bits) << bits) },
  );
  const mask = new Uint32Array(bytes, SLABS.offset, 16).slice();
  const nodes = { upper, lower, leaf, mask: leaf && mask };
  const slot = voxel.reduce((bits, index) => bits * 8 + (index & 7), 0);
  const word = mask[slot >> 5];
  if (!((word >>> slot) & 1)) return { ...nodes, active: false, rank: null, values: {} };
  const [low, high] = new Uint32Array(bytes, FIRST_VOXEL.offset, 2);
  const earlier = [...mask.subarray(0, slot >> 5), word & ~(~0 << slot)];
  const rank = earlier.reduce((sum, bits) => sum + popCount(bits), high * 2 ** 32 + low);
  return { ...nodes, active: true, rank, values: await valuesAt(gpu, channels, rank) };
}

export async function probeVoxel(gpu: Gpu, grid: Grid, voxel: Vec3): Promise<VoxelProbe> {
  checkVoxel(voxel);
  using held = grid.share();
  const { own, tiles, inactive, inside = [] } = held;
  const inLeaves = await probeLayer(gpu, held.layers[0], voxel);
  for (const layer of inLeaves.active ? [] : [...tiles, ...inactive, ...inside]) {
    const found = await probeLayer(
      gpu,
      layer,
      vec3((axis) => Math.floor(voxel[axis] / layer.span)),
    );
    if (!found.active) continue;
    const values = own && inside.includes(layer) ? { [own.name]: own.background.map((value) => -value) } : found.values;
    return { ...inLeaves, active: tiles.includes(layer), values, ...(layer.span > 1 && { tile: layer.span }) };
  }
  return inLeaves;
}
