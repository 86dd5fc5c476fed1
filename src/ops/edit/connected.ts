import member from '../../../shaders/ops/edit/member.wgsl';
import toFrame from '../../../shaders/ops/edit/to-frame.wgsl';
import { viewOf } from '../../base/binary';
import { forEachBit } from '../../base/bits';
import { type Axis, type Box, intersectionOfBoxes, moveBox, vec3, type Vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { createLattice, offsetBetween } from '../../model/lattice';
import { buildTopology } from '../../tree/build';
import { downloadLeaves } from '../../tree/download';
import { clipTopology, filterTopology } from '../../tree/sets/filter';
import type { Cancellable, MarkPass } from '../../tree/source';
import { Topology } from '../../tree/topology';
import { componentAt } from '../islands/islands';
import { centresIn, checkSpan, FrameMap, frameOf, inFrame } from './frame';
import type { RegionQuery } from './query';
import type { ConnectedRegion, Frame } from './types';

/** The component of the active voxel nearest to a position, in indices, if that is the position's own or next to it. */
async function componentNear(gpu: Gpu, topology: Topology, position: Vec3, options: Cancellable): Promise<Topology> {
  const around = (reach: number) => vec3((axis) => Math.round(position[axis]) + reach);
  using near = await clipTopology(gpu, topology, { min: around(-1), max: around(1) }, options);
  const { origins, masks } = await downloadLeaves(gpu, near);
  let nearest: Vec3 | undefined;
  const distance = (voxel: Vec3) => voxel.reduce((sum, index, axis) => sum + Math.abs(index - position[axis]), 0);
  forEachBit(viewOf(masks), 0, masks.length * 32, (bit) => {
    const voxel = vec3((axis) => origins[(bit >> 9) * 3 + axis] + ((bit >> (6 - 3 * axis)) & 7));
    if (!nearest || distance(voxel) < distance(nearest)) nearest = voxel;
  });
  return nearest ? await componentAt(gpu, topology, nearest, options) : Topology.empty(gpu);
}

/**
 * Finer voxels break a scanned object into crumbs, so the region is found among the frame's voxels. Voxels twice as
 * large break nothing, and on such an axis the grid's own serve.
 */
export async function selectConnected(gpu: Gpu, region: ConnectedRegion, query: RegionQuery): Promise<Topology> {
  const { topology, lattice, frame } = query;
  const limit = region.bounds && centresIn(frame, region.bounds);
  using source = limit
    ? await clipTopology(gpu, topology, new FrameMap(lattice, frame).toGrid(limit), query)
    : topology.share();
  if (!source.bounds) return Topology.empty(gpu);

  const isCoarse = (axis: Axis) => lattice.voxelSize[axis] >= 2 * frame.voxelSize[axis];
  const frameAlong = (axis: Axis) => (isCoarse(axis) ? frameOf(lattice) : frame);
  const searched: Frame = {
    voxelSize: vec3((axis) => frameAlong(axis).voxelSize[axis]),
    origin: vec3((axis) => frameAlong(axis).origin[axis]),
  };
  const seed = inFrame(searched, region.seed);
  const offset = offsetBetween(createLattice(searched.voxelSize, searched.origin), lattice);
  if (offset)
    return await componentNear(
      gpu,
      source,
      vec3((axis) => seed[axis] + offset[axis]),
      query,
    );

  const map = new FrameMap(lattice, searched);
  const overlapped = map.toFrame(source.bounds);
  checkSpan(overlapped);
  const base = overlapped.min;
  const limited = (corner: keyof Box) => vec3((axis) => (limit && !isCoarse(axis) ? limit : overlapped)[corner][axis]);
  const bounds = moveBox(
    intersectionOfBoxes(overlapped, { min: limited('min'), max: limited('max') }),
    vec3((axis) => -base[axis]),
  );
  if (!bounds) return Topology.empty(gpu);

  const { leafCount } = source;
  const mapping = map.mapping(source.bounds.min, base, 'overlap');
  const bound = { ...source.bind('source'), mapping, params: { boxMin: bounds.min, boxMax: bounds.max, leafCount } };
  const mark = ({ resources, constants }: MarkPass) =>
    gpu.forEach(
      toFrame,
      'markOverlapped',
      { count: leafCount * 16, steps: 256 },
      { ...resources, ...bound },
      constants,
    );
  using resampled = await buildTopology(gpu, { bounds, items: source.voxelCount, mark }, query);
  using found = await componentNear(
    gpu,
    resampled,
    vec3((axis) => seed[axis] - base[axis]),
    query,
  );
  const resources = { ...found.bind('region'), mapping, picking: { wholly: false } };
  return await filterTopology(gpu, source, { shader: member, resources, steps: map.pickingSteps }, query);
}
