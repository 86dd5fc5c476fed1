import shader, { LEAF_LANES, MERGE_LANES, ROOT_STATS_QUADS } from '../../../../shaders/formats/nvdb/statistics.wgsl';
import { GROUP } from '../../../../shaders/gpu/dispatch.wgsl';
import type { Gpu } from '../../../gpu/gpu';
import type { Constants } from '../../../gpu/kernel';
import type { VolumeNodes } from '../../volume/nodes/volume-nodes';
import { LOWER_SLOTS, UPPER_SLOTS } from '../structs';

const inQuads = (words: Uint32Array) => [0, 4].map((first) => [0, 1, 2, 3].map((lane) => words[first + lane] ?? 0));

/**
 * Records the statistics of every node, with nothing read back, and gives all that the kernels on values bind. Among
 * them is `rootStats`: the root from its background to its deviation, as NanoVDB stores it. The buffers go to `owner`.
 */
export function summarise(gpu: Gpu, nodes: VolumeNodes, constants: Constants, owner: DisposableStack) {
  const { tree, slots, rows, activeTiles } = nodes;
  const { upperCount, lowerCount, leafCount } = tree;
  const firstLeaf = upperCount + lowerCount;
  const starts = { firstLower: upperCount, firstLeaf, end: firstLeaf + leafCount };
  const summaries = owner.use(gpu.allocate(starts.end * shader.structs.Summary.size));
  const rootStats = owner.use(gpu.allocate(16 * ROOT_STATS_QUADS));
  const fills = { background: inQuads(nodes.background), inside: inQuads(nodes.inside) };
  const resources = { ...rows, ...slots, ...tree.bind('grid'), starts, fills, summaries, rootStats };
  const groupLeaves = MERGE_LANES / LEAF_LANES;
  const ofLeaves = { count: Math.ceil(leafCount / groupLeaves), steps: 64 * groupLeaves };
  gpu.run(shader, 'summariseLeaves', ofLeaves, resources, constants);
  const levels = [
    { nodes: lowerCount, children: leafCount + activeTiles.lower, slots: LOWER_SLOTS },
    { nodes: upperCount, children: lowerCount + activeTiles.upper, slots: UPPER_SLOTS },
    { nodes: 1, children: upperCount + activeTiles.root, slots: upperCount + activeTiles.root },
  ];
  const rootTiles = [slots.planes.firstRow + nodes.listedRows, activeTiles.root] as const;
  levels.forEach(({ nodes, children, slots }, level) => {
    const work = { count: nodes, steps: slots + GROUP, total: children + nodes * GROUP };
    gpu.run(shader, 'summariseNodes', work, { ...resources, params: { level, nodes, rootTiles } }, constants);
  });
  return resources;
}

export type Summarised = ReturnType<typeof summarise>;
