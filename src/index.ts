export { CapacityError, InputError } from './base/errors';
export type { Box, Vec3 } from './base/vec3';

export { inspect } from './nvdb/inspect';
export { merge, split } from './nvdb/merge';
export { validateFile as validate } from './nvdb/validate';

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

export type { Input } from './readers/open';
export type { PointBatch, PointInfo, PointSource } from './readers/points';

export type { Edit, Selection } from './grid/edits/types';
export type { Grid } from './grid/grid';
export type { Lattice } from './grid/lattice';
export type { GpuMesh } from './grid/mesh/load';
export type { PointCloud } from './grid/points/cloud';
export { VoxelSizeError } from './grid/points/fitting-size';

export { addStep, changeGrid, changeStep, moveStep, removeStep } from './project/changes';
export { createEngine, type Engine } from './project/engine';
export type { Evaluation } from './project/evaluate/evaluation';
export { Evaluator } from './project/evaluate/evaluator';
export { prepareExport } from './project/export/export';
export type { Export } from './project/export/exported';
export type { ExportSettings } from './project/export/settings';
export { readProject, writeProject } from './project/file/project-file';
export { openNvdbFile as openNvdb } from './project/grid-files';
export { importFiles } from './project/import';
export { EMPTY_RECIPE, type GridRecipe, type Recipe } from './project/recipe';
export { sampleIsland } from './project/sample/island';
export { createStep, type Step } from './project/steps/step';
export { parseStep } from './project/steps/text';
