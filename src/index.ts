export { CapacityError, InputError } from './base/errors';
export type { Box, Vec3 } from './base/vec3';

export {
  type AllocationHints,
  type Allocator,
  BudgetAllocator,
  CountingAllocator,
  DirectAllocator,
  PoolingAllocator,
} from './gpu/allocators';
export { NoGpuError } from './gpu/device';
export { DeviceLostError } from './gpu/faults';
export type { GpuOptions as EngineOptions } from './gpu/open';

export type { Input } from './formats/bytes/sources';
export type { PointBatch, PointInfo, PointSource } from './model/points';

export type { Edit, Selection } from './ops/edit/types';
export type { Grid } from './tree/grid';
export type { Lattice } from './model/lattice';
export type { GridMesh } from './engine/library/meshing';
export type { GpuMesh } from './ops/mesh/load';
export type { PointCloud } from './ops/points/cloud';
export { VoxelSizeError } from './ops/points/fitting-size';

export { createEngine, type Engine } from './engine/engine';
export type { Evaluation } from './engine/evaluate/evaluation';
export { Evaluator } from './engine/evaluate/evaluator';
export type { Export } from './formats/exported';
export type { ExportSettings } from './engine/export/settings';
export {
  importFiles,
  inspect,
  merge,
  openNvdb,
  prepareExport,
  readProject,
  split,
  validate,
  writeProject,
} from './engine/library/functions';
export { addStep, changeGrid, changeStep, moveStep, removeStep } from './engine/library/recipes';
export { EMPTY_RECIPE, type GridRecipe, type Recipe } from './engine/recipe';
export { sampleIsland } from './engine/sample/island';
export { createStep, type Step } from './engine/steps/step';
export { parseStep } from './engine/steps/text';

export type { BufferRows, CountedRows } from './gpu/borrowed';
export type { GivenChannel } from './engine/library/given-channel';
export type { GpuImage } from './engine/library/gpu-image';
export type { RayHits, Rays } from './engine/library/queries';
