import boxes from '../../shaders/tree/build/candidates-box.wgsl';
import count from '../../shaders/tree/build/count.wgsl';
import linkLowers from '../../shaders/tree/build/link-lowers.wgsl';
import linkUppers from '../../shaders/tree/build/link-uppers.wgsl';
import measure from '../../shaders/tree/build/measure.wgsl';
import rank from '../../shaders/tree/build/rank.wgsl';
import reorder from '../../shaders/tree/channels/reorder.wgsl';
import type { KernelName } from '../gpu/kernel';
import { pointKernels } from '../ops/points/voxelize';
import type { SourceKind } from './recipe';

const BUILDER: readonly KernelName[] = [
  [boxes, 'listBox', {}],
  [count, 'countLeaves', {}],
  [linkLowers, 'linkLowers', {}],
  [linkUppers, 'linkUppers', {}],
  [measure, 'measureLowers', {}],
  [rank, 'rankAndBound', {}],
];

/**
 * The kernels that a first build of such sources would wait for, to compile while they are read. Points are taken to be
 * integers, as those of LAS are. A mesh's kernels depend on its content, and its build starts them itself.
 */
export function firstKernels(kinds: readonly SourceKind[]): KernelName[] {
  return [
    ...(kinds.includes('points') ? pointKernels('i32') : []),
    ...BUILDER,
    ...(kinds.includes('grids') ? [[reorder, 'reorderValues', {}] as const] : []),
  ];
}
