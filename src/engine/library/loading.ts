import '../../base/disposable';
import { InputError } from '../../base/errors';
import type { Input } from '../../formats/bytes/sources';
import { readMesh } from '../../formats/mesh/read';
import { frameOf } from '../../formats/volume/crs-metadata';
import { importGrid } from '../../formats/volume/upload';
import { type CountedRows, isInBuffer } from '../../gpu/borrowed';
import type { Gpu } from '../../gpu/gpu';
import { type JoinOptions, requireOneSystem } from '../../model/coordinate-system';
import { meshFromArrays, meshVertices } from '../../model/mesh';
import { pointsFromArray } from '../../model/point-array';
import { type PointSource, prefetchFrom, type ReadOptions } from '../../model/points';
import { type GpuMesh, loadMesh as uploadMeshes } from '../../ops/mesh/load';
import { PointCloud } from '../../ops/points/cloud';
import { cloudFromRows } from '../../ops/points/from-buffer';
import { loadPoints as uploadPoints } from '../../ops/points/load';
import { readingOneOf } from '../../ops/points/shards';
import type { Grid } from '../../tree/grid';
import { gridsIn } from '../grid-files';
import { openInput, type OpenOptions } from '../open';

/** A file, interleaved x, y, z, or a source of your own. */
export type PointInput = Input | Float32Array | Float64Array | Int32Array | PointSource;

export interface PointOptions extends OpenOptions, JoinOptions {}

export interface Triangles {
  /** Interleaved x, y, z. */
  readonly positions: Float32Array | Float64Array;
  /** Three vertex numbers each. */
  readonly triangles: Uint32Array;
}

export interface LoadedGrids
  extends ReadonlyArray<{ readonly name: string; readonly grid: Grid } & ReturnType<typeof frameOf>>, Disposable {}

const POINT_INPUTS = 'a path, a File, { name, bytes }, or x, y, z in a Float32Array, Float64Array or Int32Array';

async function pointSourceOf(input: PointInput, options: OpenOptions): Promise<PointSource> {
  if (input instanceof Float32Array || input instanceof Float64Array || input instanceof Int32Array)
    return pointsFromArray(input);
  const isKnown =
    typeof input === 'string' || input instanceof Blob || ['bytes', 'batches'].some((key) => key in Object(input));
  if (!isKnown) throw new InputError(`Points must be ${POINT_INPUTS}.`);
  if (typeof input === 'object' && 'batches' in input) return input;
  const opened = await openInput(input, options);
  if (opened.points) return opened.points;
  if (opened.hasFaces) return meshVertices(await readMesh(opened, options));
  const grids = await gridsIn(opened, options);
  const points = grids.length === 1 && (await grids[0].read(options)).form?.points;
  if (!points) throw new InputError(`${opened.name}: holds grids, not points. Use loadGrids.`);
  return points;
}

export async function pointSourcesOf(
  inputs: PointInput | readonly PointInput[],
  options: PointOptions,
): Promise<PointSource[]> {
  const sources = [];
  for (const input of [inputs].flat()) {
    sources.push(await pointSourceOf(input, options));
    prefetchFrom(sources, 0);
  }
  requireOneSystem(
    sources.map(({ info }) => info),
    options,
  );
  return sources;
}

/**
 * Puts points on the GPU. Several inputs become one cloud, and a mesh gives its vertices. Float32 x, y, z in a
 * buffer of yours are copied on the GPU, so the buffer may change as soon as this resolves.
 */
export async function loadPoints(
  gpu: Gpu,
  inputs: PointInput | readonly PointInput[] | CountedRows,
  options: PointOptions = {},
): Promise<PointCloud> {
  if (isInBuffer(inputs)) return cloudFromRows(gpu, inputs, 'f32');
  const sources = await pointSourcesOf(inputs, options);
  using stack = new DisposableStack();
  const clouds = [];
  for (const [index, source] of sources.entries()) {
    prefetchFrom(sources, index);
    clouds.push(stack.use(await uploadPoints(gpu, source, readingOneOf(sources, index, options))));
  }
  return PointCloud.join(clouds);
}

export async function loadMesh(
  gpu: Gpu,
  input: Input | Triangles,
  options: Parameters<typeof readMesh>[1] = {},
): Promise<GpuMesh> {
  const isArrays = typeof input === 'object' && 'triangles' in input;
  const mesh = isArrays
    ? meshFromArrays(input.positions, input.triangles)
    : await readMesh(await openInput(input, options), options);
  return uploadMeshes(gpu, [mesh], options);
}

/** The grids of a `.nvdb` or `.vdb` file, with their values as channels. Disposing the list disposes them all. */
export async function loadGrids(gpu: Gpu, input: Input, options: ReadOptions = {}): Promise<LoadedGrids> {
  using stack = new DisposableStack();
  const grids = [];
  for (const { name, read } of await gridsIn(await openInput(input, options), options)) {
    const leaves = await read(options);
    grids.push({ name, grid: stack.use(await importGrid(gpu, leaves, options)), ...frameOf(leaves.metadata) });
  }
  const owner = stack.move();
  return Object.assign(grids, { [Symbol.dispose]: () => owner.dispose() });
}
