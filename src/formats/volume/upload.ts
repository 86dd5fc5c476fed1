import reorder, { THREADS_PER_LEAF } from '../../../shaders/tree/channels/reorder.wgsl';
import { popCount } from '../../base/bits';
import '../../base/disposable';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { quote } from '../../base/naming';
import { type Axis, type Box, vec3 } from '../../base/vec3';
import type { OwnedBuffer } from '../../gpu/buffer';
import type { Gpu } from '../../gpu/gpu';
import { latticeOfExport, latticeOfFile } from '../../model/lattice';
import type { LeafGrid } from '../../model/leaf-grid';
import { buildTopology } from '../../tree/build';
import { allocateChannel } from '../../tree/channels/channel';
import { type Channel, Grid } from '../../tree/grid';
import { leafListSource } from '../../tree/leaf-list';
import type { Cancellable } from '../../tree/source';
import { LEAF_BYTES } from '../../tree/topology';
import { conventionalChannels } from './conventions';
import { placementOf } from './recorded-frame';

const LEAF_WORDS = LEAF_BYTES / 4;
const [, ORIGIN_WORD, FIRST_VOXEL_WORD] = reorder.structs.Leaf.fields.map(({ offset }) => offset / 4);
const LEAVES_PER_UPLOAD = 2 ** 17;

function boundsOfLeaves(origins: Int32Array): Box | null {
  const extreme = (pick: (a: number, b: number) => number, axis: Axis) => {
    let best = origins[axis];
    for (let at = axis; at < origins.length; at += 3) best = pick(best, origins[at]);
    return best;
  };
  if (origins.length === 0) return null;
  return { min: vec3((axis) => extreme(Math.min, axis)), max: vec3((axis) => extreme(Math.max, axis) + 7) };
}

/** Writes a `Leaf` record for each leaf, and returns the number of their voxels. */
async function uploadLeaves(gpu: Gpu, { origins, masks }: LeafGrid, list: OwnedBuffer, options: Cancellable) {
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

/** A grid from a file, with its values and its place in the world. */
export async function importGrid(gpu: Gpu, file: LeafGrid, options: Cancellable = {}): Promise<Grid> {
  using stack = new DisposableStack();
  const leafCount = file.origins.length / 3;
  const list = stack.use(gpu.allocate(leafCount * LEAF_BYTES));
  const listed = await uploadLeaves(gpu, file, list, options);
  const source = leafListSource(gpu, [{ leaves: list, leafCount, bounds: boundsOfLeaves(file.origins) }]);
  const topology = stack.use(await buildTopology(gpu, source, options));
  const { voxelCount } = topology;
  if (listed !== voxelCount) throw new InputError(`The grid ${quote(file.name)} has two leaves at one place.`);

  const channels: Channel[] = [];
  for (const host of conventionalChannels(file)) {
    options.signal?.throwIfAborted();
    const { name, components } = host;
    if (host.values.length !== voxelCount * components) {
      const counts = `${formatCount(host.values.length / components)} values for ${formatCount(voxelCount)} voxels`;
      throw new InputError(`The channel ${quote(name)} of the grid ${quote(file.name)} has ${counts}.`);
    }
    const channel = stack.use(allocateChannel(gpu, host, voxelCount));
    using values = gpu.allocate(host.values.byteLength);
    await gpu.upload(values, 0, host.values);
    const resources = { ...topology.bind('built'), list, values, result: channel.values };
    const params = { leafCount, components };
    const work = { count: leafCount * THREADS_PER_LEAF, steps: 2 * components };
    gpu.forEach(reorder, 'reorderValues', work, { ...resources, params });
    channels.push(channel);
  }

  const lattice = placementOf(file.metadata).originShift.some(Boolean)
    ? latticeOfExport(file.voxelSize, file.origin)
    : latticeOfFile(file.voxelSize, file.origin, topology.bounds);
  return await Grid.place(gpu, { topology, lattice, channels }, options);
}
