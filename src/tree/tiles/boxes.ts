import shader from '../../../shaders/tree/sets/boxes.wgsl';
import { type Box, unionOfBoxes } from '../../base/vec3';
import { buildTopology } from '../build';
import { inNodes, volumeOf } from '../root-entries';
import type { MarkPass } from '../source';
import type { Topology } from '../topology';
import { kept, type LayerWork } from './work';

/** The cubes of 8 voxels that these boxes of voxels touch. */
export async function cellsInBoxes(work: LayerWork, boxes: readonly Box[]): Promise<Topology> {
  const { gpu } = work;
  const cells = boxes.map((box) => inNodes(box, 3));
  using corners = gpu.holding(Int32Array.from(cells.flatMap(({ min, max }) => [...min, 0, ...max, 0])));
  const volumes = cells.map(volumeOf);
  const total = volumes.reduce((a, b) => a + b, 0);
  const groups = { count: cells.length, steps: volumes.reduce((a, b) => Math.max(a, b), 1), total };
  const mark = ({ resources, constants }: MarkPass) =>
    gpu.run(shader, 'markBoxes', groups, { ...resources, corners, params: { count: cells.length } }, constants);
  return await kept(work, buildTopology(gpu, { bounds: unionOfBoxes(cells), items: total, mark }, work));
}
