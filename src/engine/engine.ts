import '../base/disposable';
import type { GpuOptions } from '../gpu/open';
import type { Methods } from '../ops/definition';
import { searchDensity } from '../ops/points/density';
import { Grid } from '../tree/grid';
import { probeVoxel } from '../tree/probe/voxel';
import { type Device, openDevice } from './device';
import * as building from './library/building';
import * as fromIndices from './library/from-indices';
import { toGpuBuffer } from './library/gpu-image';
import { loadGrids, loadMesh, loadPoints } from './library/loading';
import { MESHING } from './library/meshing';
import { type BoundMethods, OPERATION_METHODS, type OperationMethods } from './library/methods';
import * as ownValues from './library/own-values';
import { raycast, sample } from './library/queries';
import { readChannel, readVoxels } from './library/reading';
import { prepareFile, writerOf } from './library/writing';
import { OUTPUT_FORMATS, type OutputFormat } from './registry/formats';

/** Each gives something new for the caller to dispose, and its scratch memory is measured. */
const BUILDS = { ...building, ...fromIndices, ...ownValues, searchDensity };

const OTHERS = {
  loadPoints,
  loadMesh,
  loadGrids,
  readVoxels,
  readChannel,
  probe: probeVoxel,
  sample,
  raycast,
  toGpuBuffer,
  prepareFile,
  ...MESHING,
};

type Writers = { readonly [Format in OutputFormat as `write${Capitalize<Format>}`]: ReturnType<typeof writerOf> };

/** A GPU with every loader, builder, operation and writer as a method. Dispose it after everything that it made. */
export interface Engine
  extends
    Device,
    AsyncDisposable,
    BoundMethods<typeof BUILDS>,
    BoundMethods<typeof OTHERS>,
    Omit<OperationMethods, keyof typeof BUILDS>,
    Writers {}

function bound(table: Methods, call: (method: Methods[string], parameters: unknown[]) => Promise<unknown>) {
  const entries = Object.entries(table).map(([name, method]) => [name, (...rest: unknown[]) => call(method, rest)]);
  return Object.fromEntries(entries);
}

/** Opens a GPU, or uses the given one. */
export async function createEngine(options?: GpuOptions): Promise<Engine> {
  const device = await openDevice(options);
  const { gpu, memory } = device;
  async function build(method: Methods[string], parameters: unknown[]) {
    // The caller may dispose a grid while the method's code is still loading.
    using stack = new DisposableStack();
    const held = parameters.map((value) => (value instanceof Grid ? stack.use(value.share()) : value));
    return await memory.measure(() => gpu.confirmed(() => method(gpu, ...(held as never[]))));
  }
  const writers = OUTPUT_FORMATS.map((format) => [
    `write${format[0].toUpperCase()}${format.slice(1)}`,
    writerOf(gpu, format),
  ]);
  return {
    ...device,
    ...bound({ ...OPERATION_METHODS, ...BUILDS }, build),
    ...bound(OTHERS, (method, parameters) => method(gpu, ...(parameters as never[]))),
    ...Object.fromEntries(writers),
  };
}
