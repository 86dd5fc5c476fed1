import type { Gpu } from '../gpu/gpu';
import type { GpuOptions } from '../gpu/open';
import { countClasses, filterClasses } from '../ops/classes/filter';
import { keepLeastPoints } from '../ops/least-points/keep';
import { selectVoxels } from '../ops/edit/select';
import { removeIslands } from '../ops/islands/islands';
import * as operations from '../ops/operations';
import { searchDensity } from '../ops/points/density';
import { probeVoxel } from '../tree/probe/voxel';
import { openDevice } from './device';
import * as building from './library/building';
import { loadGrids, loadMesh, loadPoints } from './library/loading';
import { readChannel, readVoxels } from './library/reading';
import { prepareFile, writerOf } from './library/writing';

/** Each gives something new for the caller to dispose, and its scratch memory is measured. */
const BUILDS = {
  ...building,
  ...operations,
  pad: operations.dilate,
  searchDensity,
  keepLeastPoints,
  removeIslands,
  select: selectVoxels,
};

const OTHERS = {
  loadPoints,
  loadMesh,
  loadGrids,
  filterClasses,
  countClasses,
  readVoxels,
  readChannel,
  probe: probeVoxel,
  prepareFile,
};

type Operation<Result> = (gpu: Gpu, ...rest: never[]) => Promise<Result>;

type Methods<Table> = {
  readonly [Name in keyof Table]: Table[Name] extends (gpu: Gpu, ...rest: infer Rest) => infer Result
    ? (...rest: Rest) => Result
    : never;
};

function methodsOf<Table extends object, Result>(
  table: Table & Record<string, Operation<Result>>,
  call: (operation: (gpu: Gpu) => Promise<Result>) => Promise<Result>,
): Methods<Table> {
  const methods = Object.entries<Operation<Result>>(table).map(([name, operation]) => [
    name,
    (...rest: never[]) => call((gpu) => operation(gpu, ...rest)),
  ]);
  return Object.fromEntries(methods);
}

/** Opens a GPU, or uses the given one. Dispose the engine after everything that it made. */
export async function createEngine(options?: GpuOptions) {
  const device = await openDevice(options);
  const { gpu, memory } = device;
  return {
    ...device,
    ...methodsOf<typeof BUILDS, Disposable>(BUILDS, (operation) =>
      memory.measure(() => gpu.confirmed(() => operation(gpu))),
    ),
    ...methodsOf<typeof OTHERS, unknown>(OTHERS, (operation) => operation(gpu)),
    writeNvdb: writerOf(gpu, 'nvdb'),
    writeVdb: writerOf(gpu, 'vdb'),
    writeLas: writerOf(gpu, 'las'),
    writePly: writerOf(gpu, 'ply'),
    writeGlb: writerOf(gpu, 'glb'),
  };
}

export type Engine = Awaited<ReturnType<typeof createEngine>>;
