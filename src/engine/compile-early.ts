import locate from '../../shaders/ops/point-channels/locate-points.wgsl';
import sample from '../../shaders/ops/points/sample.wgsl';
import boxes from '../../shaders/tree/build/candidates-box.wgsl';
import count from '../../shaders/tree/build/count.wgsl';
import linkLowers from '../../shaders/tree/build/link-lowers.wgsl';
import linkUppers from '../../shaders/tree/build/link-uppers.wgsl';
import measure from '../../shaders/tree/build/measure.wgsl';
import rank from '../../shaders/tree/build/rank.wgsl';
import meanColor from '../../shaders/tree/channels/mean-color.wgsl';
import reorder from '../../shaders/tree/channels/reorder.wgsl';
import total from '../../shaders/tree/channels/total.wgsl';
import type { OutputDefinition } from '../formats/definition';
import type { KernelName } from '../gpu/kernel';
import type { PointChannel } from '../ops/point-channels/from-points';
import { FORMATS } from '../ops/points/quantiser';
import { pointKernels } from '../ops/points/voxelize';
import type { Recipe, SourceKind } from './recipe';
import { OUTPUTS } from './registry/formats';

const BUILDER: readonly KernelName[] = [
  [boxes, 'listBox', {}],
  [count, 'countLeaves', {}],
  [linkLowers, 'linkLowers', {}],
  [linkUppers, 'linkUppers', {}],
  [measure, 'measureLowers', {}],
  [rank, 'rankAndBound', {}],
];

const [FORMAT, FROM_POINTS] = [FORMATS.i32, 1];

function channelKernels(channels: ReturnType<OutputDefinition['channels']>): KernelName[] {
  const has = (name: PointChannel) => channels === 'all' || channels.includes(name);
  const kernels: [isUsed: boolean, KernelName][] = [
    [channels.length > 0, [locate, 'locatePoints', { FORMAT }]],
    [has('count'), [total, 'addSamples', { FROM_POINTS }]],
    [has('color'), [meanColor, 'addSamples', { FROM_POINTS }]],
    [has('color'), [meanColor, 'writeVoxels', { FROM_POINTS }]],
  ];
  return kernels.flatMap(([isUsed, kernel]) => (isUsed ? [kernel] : []));
}

/** What a first build of integer points needs, with these channels. */
export function pointBuildKernels(channels: ReturnType<OutputDefinition['channels']>): KernelName[] {
  return [...pointKernels('i32'), ...BUILDER, ...channelKernels(channels)];
}

/**
 * The kernels that a first export of such sources would wait for, to compile while they are read. Points are taken to
 * be integers, as those of LAS are. A mesh's kernels depend on its content, and its build starts them itself.
 */
export async function firstKernels(recipe: Recipe, kinds: readonly SourceKind[]): Promise<KernelName[]> {
  const ofGrids = kinds.includes('grids') ? [[reorder, 'reorderValues', {}] as const] : [];
  if (!kinds.includes('points')) return [...BUILDER, ...ofGrids];
  const output = OUTPUTS[recipe.export.format];
  const choosesSize = recipe.grids.some(({ resolution }) => resolution.kind === 'auto');
  return [
    ...(choosesSize ? [[sample, 'samplePoints', { FORMAT }] as const] : []),
    ...pointBuildKernels(output.channels(recipe.export, { isPainted: false })),
    ...ofGrids,
    ...((await output.kernels?.()) ?? []),
  ];
}
