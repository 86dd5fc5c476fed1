import measure from '../../../shaders/build/measure.wgsl';
import rank from '../../../shaders/build/rank.wgsl';
import { unionOfBoxes, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createTally, tallyTotals } from './tally';
import { Topology, type Tree } from './topology';

/** Counts, ranks and bounds the voxels of a filled tree. Null if a leaf is empty, as a topology may have none such. */
export async function measureTree(gpu: Gpu, tree: Tree): Promise<Topology | null> {
  const { root, lowers, leaves, lowerCount, upperCount } = tree;
  using tally = createTally(gpu, lowerCount);
  using hasEmptyLeaves = gpu.zeroed(4);
  using upperBoxes = gpu.allocate(upperCount * 32);
  const resources = { params: { lowerCount, upperCount }, root, lowers, leaves, tally: tally.buffer };
  gpu.run(measure, 'measureLowers', lowerCount, { ...resources, leafParts: leaves, hasEmptyLeaves });
  gpu.run(rank, 'rankAndBound', upperCount + lowerCount, { ...resources, upperBoxes });

  const report = await gpu.read(tally, upperBoxes, hasEmptyLeaves);
  const words = new Int32Array(report, tally.size);
  if (words.at(-1)) return null;
  const [units, multiples] = tallyTotals(tally, report);
  const boxes = tree.upperOrigins.map((_, upper) => ({
    min: vec3((axis) => words[upper * 8 + axis]),
    max: vec3((axis) => words[upper * 8 + 4 + axis]),
  }));
  return new Topology(tree, units + multiples * 2048, unionOfBoxes(boxes));
}
