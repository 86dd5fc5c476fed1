import { readGridHeader } from '../../src/formats/nvdb/header';
import { nodeLayout } from '../../src/formats/nvdb/layout';
import { walkTree } from '../../src/formats/nvdb/tree';
import { sourceOf } from '../nvdb/support';

const SPANS = { leaf: 8, lower: 128, upper: 4096 };

export const nodeKey = (level, voxel) =>
  level === 'root' ? level : `${level} ${voxel.map((index) => Math.floor(index / SPANS[level]) * SPANS[level] + 0)}`;

const slotIn = (voxel, shift, bits) =>
  voxel.reduce((slot, index) => (slot << bits) | ((index >> shift) & ((1 << bits) - 1)), 0);

/** A value grid's bytes as NanoVDB's accessor sees them: the value at any voxel, and the statistics of every node. */
export async function accessorOf(bytes) {
  const header = await readGridHeader(sourceOf(bytes));
  const layout = nodeLayout(header.type);
  const float = (view, at) => view.getFloat32(at, true);
  const read = {
    Float: float,
    Vec3f: (view, at) => [0, 4, 8].map((step) => float(view, at + step)),
    RGBA8: (view, at) => view.getUint32(at, true),
  }[header.type];
  const [nodes, stats, tiles] = [new Map(), new Map(), new Map()];
  const addStats = (key, view, at, { min, max, mean, deviation }) =>
    stats.set(key, {
      min: read(view, at + min),
      max: read(view, at + max),
      mean: float(view, at + mean),
      deviation: float(view, at + deviation),
    });
  const addNode = (level, node) => {
    nodes.set(nodeKey(level, node.origin), node);
    addStats(nodeKey(level, node.origin), node.view, node.at, layout[`${level}Stats`]);
  };
  let background;
  await walkTree(sourceOf(bytes), header, {
    root(root) {
      background = read(root.background.view, root.background.at);
      for (const { origin, view, at } of root.tiles) tiles.set(nodeKey('upper', origin), read(view, at));
      addStats('root', root.background.view, root.background.at - layout.rootBackgroundOffset, layout.rootStats);
    },
    branch: (branch) => addNode(branch.level.name, branch),
    leaf: (leaf) => addNode('leaf', leaf),
  });

  function valueAt(voxel) {
    const leaf = nodes.get(nodeKey('leaf', voxel));
    if (leaf) return read(leaf.view, leaf.at + layout.leafValuesOffset + slotIn(voxel, 0, 3) * layout.valueBytes);
    const branch = nodes.get(nodeKey('lower', voxel)) ?? nodes.get(nodeKey('upper', voxel));
    if (!branch) return tiles.get(nodeKey('upper', voxel)) ?? background;
    const { log2, slotSpan } = branch.level;
    return read(branch.view, branch.table + slotIn(voxel, Math.log2(slotSpan), log2) * layout.tableEntryBytes);
  }
  return { header, background, stats, tiles, valueAt };
}

/** What NanoVDB's `GridStats` gives each node, in float64. `measure` orders values, and is what the moments are of. */
export function referenceStats(voxels, values, measure) {
  const members = new Map();
  voxels.forEach((voxel, rank) => {
    for (const level of ['leaf', 'lower', 'upper', 'root']) {
      const key = nodeKey(level, voxel);
      (members.get(key) ?? members.set(key, []).get(key)).push(values[rank]);
    }
  });
  const average = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;
  return [...members].map(([key, list]) => {
    const measures = list.map(measure);
    const mean = average(measures);
    const first = (pick) => list[measures.indexOf(measures.reduce((a, b) => pick(a, b)))];
    const deviation = Math.sqrt(average(measures.map((value) => (value - mean) ** 2)));
    return [key, { min: first(Math.min), max: first(Math.max), mean, deviation }];
  });
}
