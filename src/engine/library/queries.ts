import shader from '../../../shaders/formats/nvdb/raycast.wgsl';
import { InputError } from '../../base/errors';
import { type Box, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { wordViews } from '../../gpu/shader';
import { isCompanion, isLevelSet } from '../../model/channel';
import { createLattice } from '../../model/lattice';
import { type Affine, indicesToWorld, inverted } from '../../model/placement';
import { type ChannelValues, requireChannel } from '../../tree/channels/channel';
import type { Grid } from '../../tree/grid';
import { sampleChannel } from '../../tree/probe/sample';
import type { Cancellable } from '../../tree/source';
import { serialise } from './gpu-image';

/** Interleaved x, y, z, in world units. */
export type Triples = Float32Array | Float64Array | readonly number[];

export interface SampleOptions extends Cancellable {
  /** The default is the grid's own values, or else its only channel. */
  readonly channel?: string;
  /** The default is `linear` for floats, and `nearest` for labels, integers and packed colours. */
  readonly interpolation?: 'linear' | 'nearest';
}

export interface Rays {
  readonly origins: Triples;
  /** Of any length but zero. */
  readonly directions: Triples;
}

export interface RayHits {
  /** From each origin, in world units. Infinity for a miss. */
  readonly distances: Float64Array;
  /** Interleaved i, j, k of the voxel that each hit is in. */
  readonly voxels: Int32Array;
  /** Interleaved, outward and of unit length. Zero for a miss, and for a ray that begins in an active voxel. */
  readonly normals: Float32Array;
}

const CAST_WORDS = shader.structs.Cast.size / 4;
const [, T_WORD, ORIGIN_WORD, DIRECTION_WORD] = shader.structs.Cast.fields.map(({ offset }) => offset / 4);
const RAY_BATCH = 2 ** 20;

function transformed(what: string, triples: Triples, { matrix, translation }: Affine): Float64Array {
  if (triples?.length % 3 !== 0) throw new InputError(`The ${what} must be an array of x, y, z triples.`);
  const result = new Float64Array(triples.length);
  for (let at = 0; at < result.length; at++) {
    const row = at % 3;
    const first = at - row;
    if (!Number.isFinite(triples[at]))
      throw new InputError(`The ${what} must be finite numbers, and entry ${at} is ${triples[at]}.`);
    result[at] = translation[row];
    for (let column = 0; column < 3; column++) result[at] += matrix[3 * row + column] * triples[first + column];
  }
  return result;
}

/** A row of the channel for each position. Outside the active voxels, that is what the grid holds there. */
export async function sample(
  gpu: Gpu,
  source: Grid,
  positions: Triples,
  options: SampleOptions = {},
): Promise<ChannelValues> {
  using grid = source.share();
  const channels = grid.channels.filter((channel) => !isCompanion(channel));
  const name = options.channel ?? (grid.own ?? (channels.length === 1 ? channels[0] : undefined))?.name;
  if (name === undefined) {
    const names = channels.map((channel) => channel.name).join(', ') || 'none';
    throw new InputError(`This grid has no values of its own, so name a channel to sample. It has: ${names}.`);
  }
  const channel = requireChannel(grid, name);
  const isFloat = channel.type === 'f32';
  const { interpolation = isFloat && channel.semantic !== 'label' ? 'linear' : 'nearest', signal } = options;
  if (interpolation !== 'nearest' && !(interpolation === 'linear' && isFloat)) {
    const choices = isFloat ? 'linear or nearest' : 'nearest';
    throw new InputError(`The interpolation of the ${name} channel must be ${choices}, not ${interpolation}.`);
  }
  const indices = transformed('positions', positions, inverted(indicesToWorld(grid)));
  return await sampleChannel(gpu, grid, channel, indices, { interpolates: interpolation === 'linear', signal });
}

/** Rays in index space. One unit along a direction is `1 / speeds` in the world. */
function indexRays(grid: Grid, rays: Rays) {
  const toIndex = inverted(indicesToWorld(grid));
  const origins = transformed('origins', rays.origins, toIndex);
  const directions = transformed('directions', rays.directions, { ...toIndex, translation: ZERO });
  if (origins.length !== directions.length)
    throw new InputError(`There are ${origins.length / 3} origins and ${directions.length / 3} directions.`);
  const speeds = new Float64Array(origins.length / 3);
  for (let ray = 0, at = 0; ray < speeds.length; ray++, at += 3) {
    const length = Math.hypot(directions[at], directions[at + 1], directions[at + 2]);
    if (length === 0) throw new InputError(`The direction of ray ${ray} is zero.`);
    speeds[ray] = length / Math.hypot(rays.directions[at], rays.directions[at + 1], rays.directions[at + 2]);
    for (let axis = 0; axis < 3; axis++) directions[at + axis] /= length;
  }
  return { origins, directions, speeds, toIndex };
}

/** How far a ray goes before it is within a voxel of the box. Starting there keeps float32 precise. */
function leadIn({ min, max }: Box, origins: Float64Array, directions: Float64Array, at: number): number {
  let lead = 0;
  for (let axis = 0; axis < 3; axis++) {
    const heading = directions[at + axis];
    if (heading !== 0)
      lead = Math.max(lead, ((heading > 0 ? min[axis] - 2 : max[axis] + 2) - origins[at + axis]) / heading);
  }
  return lead;
}

/** Where each ray first meets a level set's surface, or an active voxel of any other grid. */
export async function raycast(
  gpu: Gpu,
  grid: Grid,
  rays: Rays,
  { maxDistance = Infinity, signal }: Cancellable & { readonly maxDistance?: number } = {},
): Promise<RayHits> {
  if (!(maxDistance >= 0)) throw new InputError(`The greatest distance must be zero or more, not ${maxDistance}.`);
  const { origins, directions, speeds, toIndex } = indexRays(grid, rays);
  const total = speeds.length;
  const distances = new Float64Array(total).fill(Infinity);
  const [voxels, normals] = [new Int32Array(3 * total), new Float32Array(3 * total)];
  const { bounds, own } = grid;
  if (!bounds) return { distances, voxels, normals };
  const surface = own && isLevelSet(own) ? [own] : [];
  using shape = grid.with({
    lattice: createLattice(1, ZERO),
    placement: undefined,
    metadata: undefined,
    channels: surface,
  });
  using image = await serialise(gpu, shape, { type: surface.length > 0 ? 'sdf' : 'mask', signal });

  for (let first = 0; first < total; first += RAY_BATCH) {
    signal?.throwIfAborted();
    const count = Math.min(RAY_BATCH, total - first);
    const given = wordViews(new ArrayBuffer(count * CAST_WORDS * 4));
    const leads = new Float64Array(count);
    for (let ray = 0, at = 3 * first, word = 0; ray < count; ray++, at += 3, word += CAST_WORDS) {
      leads[ray] = leadIn(bounds, origins, directions, at);
      given.f32[word + T_WORD] = Math.max(Math.min(maxDistance * speeds[first + ray] - leads[ray], 1e30), -1);
      for (let axis = 0; axis < 3; axis++) {
        const start = origins[at + axis] + directions[at + axis] * leads[ray];
        const anchor = Math.round(Math.min(Math.max(start, bounds.min[axis]), bounds.max[axis]));
        given.i32[word + axis] = anchor;
        given.f32[word + ORIGIN_WORD + axis] = Math.min(Math.max(start - anchor, -1e12), 1e12);
        given.f32[word + DIRECTION_WORD + axis] = directions[at + axis];
      }
    }
    using casts = gpu.allocate(given.u32.byteLength);
    await gpu.upload(casts, 0, given.u32);
    gpu.forEach(shader, 'castRays', { count, steps: 256 }, { params: { count }, nanovdb: image.owned, casts });

    const found = wordViews(await gpu.read(casts));
    const normal = new Float64Array(3);
    for (let ray = 0, at = 3 * first, word = 0; ray < count; ray++, at += 3, word += CAST_WORDS) {
      if (found.f32[word + T_WORD] < 0) continue;
      distances[first + ray] = (leads[ray] + found.f32[word + T_WORD]) / speeds[first + ray];
      // A normal goes to the world by the transpose of the way to index space.
      normal.fill(0);
      for (let entry = 0; entry < 9; entry++)
        normal[entry % 3] += toIndex.matrix[entry] * found.f32[word + DIRECTION_WORD + Math.floor(entry / 3)];
      const length = Math.hypot(normal[0], normal[1], normal[2]) || 1;
      for (let axis = 0; axis < 3; axis++) {
        voxels[at + axis] = found.i32[word + axis];
        normals[at + axis] = normal[axis] / length;
      }
    }
  }
  return { distances, voxels, normals };
}
