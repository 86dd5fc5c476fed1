// What the editor may know of the layers below the engine: plain data, and functions of it that need no GPU.
export type { Input } from '../formats/bytes/sources';
export { containerSize } from '../formats/nvdb/container';
export { gridLayout, type GridLayout, nodeLayout, SECTION_NAMES } from '../formats/nvdb/layout';
export { ALIGNMENT, FILE_HEADER, LEAF_VOXELS } from '../formats/nvdb/structs';
export type { GridValidation } from '../formats/nvdb/validate';
export * from '../formats/settings';
export { DeviceLostError } from '../gpu/faults';
export { actsOnPoints } from '../ops/definition';
export { describeEdit } from '../ops/edit/describe';
export { frameOf } from '../ops/edit/frame';
export { brushCorner, brushWidth, MAX_BRUSH_WIDTH } from '../ops/edit/stamps';
export * from '../ops/edit/types';
export type { Parameter } from '../ops/parameters';
export { formatSize } from '../ops/points/fitting-size';
export { USUAL_GAP_VOXELS } from '../ops/wrap/gap';
export type { Bin } from '../tree/probe/histograms';
export { MAX_PADDING } from '../tree/sets/morphology';
export type { SourceSummary } from './evaluate/evaluation';
