import shader from '../../../../shaders/formats/nvdb/statistics.wgsl';
import { GROUP } from '../../../../shaders/gpu/dispatch.wgsl';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import type { StructValue } from '../../../gpu/shader';
import type { BoundField } from '../../../tree/channels/field';
import type { Tree } from '../../../tree/topology';
import { LOWER_SLOTS, UPPER_SLOTS } from '../structs';

const ROOT_STATS_BYTES = 32;

export type Statistics = {
  readonly summaries: OwnedBuffer;
  readonly starts: StructValue;
  /** The root's minimum, maximum, mean and deviation, as NanoVDB stores them. */
  readonly rootStats: OwnedBuffer;
};

/** Records the statistics of every node, with nothing read back. The buffers go to `owner`. */
export function summarise(
  gpu: Gpu,
  tree: Tree,
  field: BoundField,
  constants: Constants,
  owner: DisposableStack,
): Statistics {
  const { upperCount, lowerCount, leafCount } = tree;
  const firstLeaf = upperCount + lowerCount;
  const starts = { firstLower: upperCount, firstLeaf, end: firstLeaf + leafCount };
  const summaries = owner.use(gpu.allocate(starts.end * shader.structs.Summary.size));
  const rootStats = owner.use(gpu.allocate(ROOT_STATS_BYTES));
  const resources = { ...field, ...tree.bind('grid'), starts, summaries, rootStats };
  gpu.forEach(shader, 'summariseLeaves', { count: leafCount, steps: 64 }, resources, constants);
  const levels = [
    { nodes: lowerCount, children: leafCount, slots: LOWER_SLOTS },
    { nodes: upperCount, children: lowerCount, slots: UPPER_SLOTS },
    { nodes: Math.min(upperCount, 1), children: upperCount, slots: upperCount },
  ];
  levels.forEach(({ nodes, children, slots }, level) => {
    const work = { count: nodes, steps: slots + GROUP, total: children + nodes * GROUP };
    gpu.run(shader, 'summariseNodes', work, { ...resources, params: { level, nodes } }, constants);
  });
  return { summaries, starts, rootStats };
}
