import shader from '../../../../shaders/formats/nvdb/statistics.wgsl';
import type { OwnedBuffer } from '../../../gpu/buffer';
import type { Resources } from '../../../gpu/commands';
import { type Gpu, GROUP } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import type { StructValue } from '../../../gpu/shader';
import { LOWER_SLOTS, UPPER_SLOTS } from '../structs';
import type { Tree } from '../../../tree/topology';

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
  field: Resources,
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
