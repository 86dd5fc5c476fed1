import shader from '../../../shaders/tree/channels/share.wgsl';
import { AXES } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { isTotal } from '../../model/channel';
import type { Grid, GridParts } from '../grid';
import { carryMapped } from './carry';
import { eachVoxel } from './each-voxel';
import { type IndexMap, slopeOf } from './index-map';

/** For a target that has all the parts of each source voxel. They share its totals, and copy its other values. */
export function splitChannels(gpu: Gpu, target: GridParts, source: Grid, toWhole: IndexMap): Grid {
  using result = carryMapped(gpu, target, source, toWhole);
  const levels = Math.ceil(Math.log2(Math.max(...AXES.map((axis) => 1 / slopeOf(toWhole, axis)), 1)));
  for (const { components, type, values: totals } of result.channels.filter(isTotal)) {
    const params = { reach: 2 ** levels, components, isFloat: type === 'f32' };
    eachVoxel(gpu, result.topology, shader, { params, toWhole, totals }, {}, 1 + levels);
  }
  return result.share();
}
