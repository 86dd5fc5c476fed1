import locate from '../../shaders/ops/point-channels/locate-points.wgsl';
import sample from '../../shaders/ops/points/sample.wgsl';
import boxes from '../../shaders/tree/build/candidates-box.wgsl';
import count from '../../shaders/tree/build/count.wgsl';
import linkLowers from '../../shaders/tree/build/link-lowers.wgsl';
import linkUppers from '../../shaders/tree/build/link-uppers.wgsl';
import measure from '../../shaders/tree/build/measure.wgsl';
import rank from '../../shaders/tree/build/rank.wgsl';
import meanColor from '../../shaders/tree/channels/mean-color.wgsl';
import meanFloat from '../../shaders/tree/channels/mean-float.wgsl';
import { UNSIGNED_WORDS } from '../../shaders/tree/channels/ordered.wgsl';
import reorder from '../../shaders/tree/channels/reorder.wgsl';
import total from '../../shaders/tree/channels/total.wgsl';
import vote from '../../shaders/tree/channels/vote.wgsl';
import leafSizes from '../../shaders/tree/probe/leaf-sizes.wgsl';
import pointCounts from '../../shaders/tree/probe/point-counts.wgsl';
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

const mean = (RAISES: number) => ({ DIVIDES: 1, WIDE: 0, RAISES, FROM_POINTS });
const INTENSITY: readonly KernelName[] = [
  [meanFloat, 'addSamples', mean(1)],
  [meanFloat, 'addSamples', mean(0)],
  [meanFloat, 'writeVoxels', mean(1)],
];

const voting = { WORDS: UNSIGNED_WORDS, FROM_POINTS };
const CLASSES: readonly KernelName[] = [
  ...[1, 0].map((CLAIMS): KernelName => [vote, 'addSamples', { ...voting, CLAIMS }]),
  ...['findMostVotes', 'findWinners', 'writeWinners'].map((entry): KernelName => [vote, entry, voting]),
];

function channelKernels(channels: ReturnType<OutputDefinition['channels']>): KernelName[] {
  const has = (name: PointChannel) => channels === 'all' || channels.includes(name);
  const kernels: [isUsed: boolean, KernelName][] = [
    [channels.length > 0, [locate, 'locatePoints', { FORMAT }]],
    [has('count'), [total, 'addSamples', { FROM_POINTS }]],
    [has('color'), [meanColor, 'addSamples', { FROM_POINTS }]],
    [has('color'), [meanColor, 'writeVoxels', { FROM_POINTS }]],
  ];
  return [
    ...kernels.flatMap(([isUsed, kernel]) => (isUsed ? [kernel] : [])),
    ...(has('intensity') ? INTENSITY : []),
    ...(has('class') ? CLASSES : []),
  ];
}

/** What a first build of integer points needs, with these channels. */
function pointBuildKernels(channels: ReturnType<OutputDefinition['channels']>): KernelName[] {
  return [...pointKernels('i32'), ...BUILDER, ...channelKernels(channels)];
}

/** What the page needs to build its sample and fill the inspector. */
export function firstPageKernels(): KernelName[] {
  return [...pointBuildKernels('all'), [leafSizes, 'countItems', {}], [pointCounts, 'countItems', {}]];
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
