import reorder, { THREADS_PER_LEAF } from '../../../shaders/tree/channels/reorder.wgsl';
import { popCount } from '../../base/bits';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { quote } from '../../base/naming';
import { type Box, unionOfBoxes, vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { type ChannelSchema, exactOf } from '../../model/channel';
import { createLattice, type Lattice, latticeOfExport, latticeOfFile } from '../../model/lattice';
import type { LeafGrid, LeafLayer, Leaves, Rows } from '../../model/leaf-grid';
import { IDENTITY } from '../../model/placement';
import { buildTopology } from '../../tree/build';
import { allocateChannel } from '../../tree/channels/channel';
import { withValuesMoved } from '../../tree/channels/move-values';
import { type Channel, Grid } from '../../tree/grid';
import { boundsOf, type Layer } from '../../tree/layer';
import { leafListSource } from '../../tree/leaf-list';
import type { Cancellable } from '../../tree/source';
import { LEAF_BYTES } from '../../tree/topology';
import { conventionalChannels, type HostChannel } from './conventions';
import { placementOf, restored } from './recorded-frame';
import { SCHEMA_KEY } from './recorded-schema';

const LEAF_WORDS = LEAF_BYTES / 4;
const [, ORIGIN_WORD, FIRST_VOXEL_WORD] = reorder.structs.Leaf.fields.map(({ offset }) => offset / 4);
/** Few enough that their records stay in the processor's cache. */
const LEAVES_PER_UPLOAD = 2 ** 14;

function boundsOfLeaves(origins: Int32Array): Box | null {
  if (origins.length === 0) return null;
  const [min, max] = [origins.slice(0, 3), origins.slice(0, 3)];
  for (let at = 0; at < origins.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], origins[at + axis]);
      max[axis] = Math.max(max[axis], origins[at + axis]);
    }
  }
  return { min: vec3((axis) => min[axis]), max: vec3((axis) => max[axis] + 7) };
}

/** Writes a `Leaf` record for each leaf, and returns the number of their voxels. */
async function uploadLeaves(gpu: Gpu, { origins, masks }: Leaves, list: OwnedBuffer, options: Cancellable) {
  const leafCount = origins.length / 3;
  const records = new Uint32Array(Math.min(leafCount, LEAVES_PER_UPLOAD) * LEAF_WORDS);
  let voxels = 0;
  for (let first = 0; first < leafCount; first += LEAVES_PER_UPLOAD) {
    options.signal?.throwIfAborted();
    let at = 0;
    for (let leaf = first; leaf < Math.min(first + LEAVES_PER_UPLOAD, leafCount); leaf++, at += LEAF_WORDS) {
      records[at + FIRST_VOXEL_WORD] = voxels;
      for (let axis = 0; axis < 3; axis++) records[at + ORIGIN_WORD + axis] = origins[leaf * 3 + axis];
      for (let word = 0; word < 16; word++) voxels += popCount((records[at + word] = masks[leaf * 16 + word]));
    }
    await gpu.upload(list, first * LEAF_BYTES, records.subarray(0, at));
  }
  return voxels;
}

/** Builds the layer, with the rows that `rowsOf` gives each channel for its entries. What it makes goes to `owner`. */
async function uploadLayer(
  gpu: Gpu,
  layer: LeafLayer,
  rowsOf: (entries: number) => readonly (ChannelSchema & Pick<Rows, 'values'>)[],
  { gridName, owner, ...options }: Cancellable & { gridName: string; owner: DisposableStack },
): Promise<Layer> {
  const leafCount = layer.origins.length / 3;
  using list = gpu.allocate(leafCount * LEAF_BYTES);
  const listed = await uploadLeaves(gpu, layer, list, options);
  const source = leafListSource(gpu, [{ leaves: list, leafCount, bounds: boundsOfLeaves(layer.origins) }]);
  const topology = owner.use(await buildTopology(gpu, source, options));
  const { voxelCount } = topology;
  if (listed !== voxelCount) throw new InputError(`The grid ${quote(gridName)} has two leaves at one place.`);

  const channels: Channel[] = [];
  for (const host of rowsOf(voxelCount)) {
    options.signal?.throwIfAborted();
    const { name, components } = host;
    if (host.values.length !== voxelCount * components) {
      const counts = `${formatCount(host.values.length / components)} values for ${formatCount(voxelCount)} voxels`;
      throw new InputError(`The channel ${quote(name)} of the grid ${quote(gridName)} has ${counts}.`);
    }
    const channel = owner.use(allocateChannel(gpu, host, voxelCount));
    using values = gpu.allocate(host.values.byteLength);
    await gpu.upload(values, 0, host.values);
    const resources = { ...topology.bind('built'), list, values, result: channel.values };
    const params = { leafCount, components };
    const work = { count: leafCount * THREADS_PER_LEAF, steps: 2 * components };
    gpu.forEach(reorder, 'reorderValues', work, { ...resources, params });
    channels.push(channel);
  }
  return { span: layer.span, topology, channels };
}

function latticeOf({ voxelSize, origin, placement, metadata }: LeafGrid, bounds: Box | null): Lattice {
  if (placement) return createLattice(voxelSize, origin);
  const isExport = placementOf(metadata).originShift.some(Boolean);
  return isExport ? latticeOfExport(voxelSize, origin) : latticeOfFile(voxelSize, origin, bounds);
}

/** A grid from a file, with every value, its place in the world and its metadata. */
export async function importGrid(gpu: Gpu, file: LeafGrid, options: Cancellable = {}): Promise<Grid> {
  using owner = new DisposableStack();
  const context = { ...options, gridName: file.name, owner };
  const hosts = conventionalChannels(file);
  const { topology, channels } = await uploadLayer(gpu, { ...file, span: 1 }, () => hosts, context);

  // Row 0 of the rest is the background.
  let row = 1;
  async function uploadRest(layers: readonly LeafLayer[], held: readonly HostChannel[]): Promise<Layer[]> {
    const rowsOf = (entries: number) => {
      const [first, end] = [row, (row += held.length > 0 ? entries : 0)];
      return held.map((host) => ({
        ...host,
        values: host.rest.subarray(first * host.components, end * host.components),
      }));
    };
    const uploaded = [];
    for (const layer of layers) uploaded.push(await uploadLayer(gpu, layer, rowsOf, context));
    return uploaded;
  }
  const own = hosts.filter(({ isOwn }) => isOwn).flatMap((host) => [host, exactOf(hosts, host) ?? []].flat());
  const tiles = await uploadRest(file.tiles ?? [], hosts);
  const inactive = await uploadRest(file.inactive ?? [], own);
  // Only a level set has an inside to guess at where none is listed.
  const listsInside = file.inside && (file.inside.length > 0 || file.volumeClass === 'levelSet');
  const inside = listsInside ? await uploadRest(file.inside, []) : undefined;

  const lattice = latticeOf(file, unionOfBoxes([topology.bounds, ...tiles.map(boundsOf)]));
  const metadata =
    file.metadata && Object.fromEntries(Object.entries(file.metadata).filter(([key]) => key !== SCHEMA_KEY));
  const parts = { topology, lattice, channels, tiles, inside, inactive, placement: file.placement, metadata };
  using grid = await Grid.place(gpu, parts, options);
  return withValuesMoved(gpu, grid, restored(IDENTITY, metadata));
}
