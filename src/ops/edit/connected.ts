import member from '../../../shaders/ops/edit/member.wgsl';
import { viewOf } from '../../base/binary';
import { forEachBit } from '../../base/bits';
import { type Axis, type Box, intersectionOfBoxes, moveBox, unionOfBoxes, vec3, type Vec3 } from '../../base/vec3';
import { createLattice, offsetBetween } from '../../model/lattice';
import { type Affine, composed } from '../../model/placement';
import { downloadLeaves } from '../../tree/download';
import { bare, boundsOf, type Layer } from '../../tree/layer';
import { coverOf } from '../../tree/sets/cover';
import { cellsOf, clipLayers, subtractLayers } from '../../tree/tiles/layers';
import { FROM_CELLS, solidOnto } from '../../tree/tiles/solids';
import { common, kept, type LayerWork, together } from '../../tree/tiles/work';
import type { Topology } from '../../tree/topology';
import { componentAt } from '../islands/islands';
import { filterEntries } from './entries';
import { centresIn, checkSpan, FrameMap, frameOf, inFrame } from './frame';
import type { RegionQuery } from './query';
import type { ConnectedRegion, Frame } from './types';

/** The component of the active voxel nearest to a position, in indices, if that is the position's own or next to it. */
async function componentNear(work: LayerWork, layers: readonly Layer[], position: Vec3): Promise<Layer[]> {
  const around = (reach: number) => vec3((axis) => Math.round(position[axis]) + reach);
  const [near] = await clipLayers(work, layers, { min: around(-1), max: around(1) });
  const { origins, masks } = await downloadLeaves(work.gpu, near.topology);
  let nearest: Vec3 | undefined;
  const distance = (voxel: Vec3) => voxel.reduce((sum, index, axis) => sum + Math.abs(index - position[axis]), 0);
  forEachBit(viewOf(masks), 0, masks.length * 32, (bit) => {
    const voxel = vec3((axis) => origins[(bit >> 9) * 3 + axis] + ((bit >> (6 - 3 * axis)) & 7));
    if (!nearest || distance(voxel) < distance(nearest)) nearest = voxel;
  });
  return nearest ? await componentAt(work, layers, nearest) : [];
}

/** The voxels of another lattice that a region overlaps. */
async function overlappedBy(work: LayerWork, layers: readonly Layer[], toTarget: Affine): Promise<Layer[]> {
  const cover = (topology: Topology, affine: Affine) => kept(work, coverOf(work.gpu, topology, affine, work));
  const voxels = await cover(layers[0].topology, toTarget);
  const cells = await cellsOf(work, layers);
  if (cells.voxelCount === 0) return [bare(1, voxels)];
  const { core, rim } = await solidOnto(work, cells, toTarget);
  const outer = await cover(await common(work, cells, rim), composed(toTarget, FROM_CELLS));
  const tiles = bare(8, core);
  return [...(await subtractLayers(work, [bare(1, await together(work, [voxels, outer]))], [tiles])), tiles];
}

/**
 * Finer voxels break a scanned object into crumbs, so the region is found among the frame's voxels. Voxels twice as
 * large break nothing, and on such an axis the grid's own serve.
 */
export async function selectConnected(work: LayerWork, region: ConnectedRegion, query: RegionQuery): Promise<Layer[]> {
  const { layers, lattice, frame } = query;
  const limit = region.bounds && centresIn(frame, region.bounds);
  const source = limit ? await clipLayers(work, layers, new FrameMap(lattice, frame).toGrid(limit)) : layers;
  const extent = unionOfBoxes(source.map(boundsOf));
  if (!extent) return [];

  const isCoarse = (axis: Axis) => lattice.voxelSize[axis] >= 2 * frame.voxelSize[axis];
  const frameAlong = (axis: Axis) => (isCoarse(axis) ? frameOf(lattice) : frame);
  const searched: Frame = {
    voxelSize: vec3((axis) => frameAlong(axis).voxelSize[axis]),
    origin: vec3((axis) => frameAlong(axis).origin[axis]),
  };
  const seed = inFrame(searched, region.seed);
  const offset = offsetBetween(createLattice(searched.voxelSize, searched.origin), lattice);
  if (offset)
    return componentNear(
      work,
      source,
      vec3((axis) => seed[axis] + offset[axis]),
    );

  const map = new FrameMap(lattice, searched);
  const overlapped = map.toFrame(extent);
  checkSpan(overlapped);
  const base = overlapped.min;
  const limited = (corner: keyof Box) => vec3((axis) => (limit && !isCoarse(axis) ? limit : overlapped)[corner][axis]);
  const bounds = moveBox(
    intersectionOfBoxes(overlapped, { min: limited('min'), max: limited('max') }),
    vec3((axis) => -base[axis]),
  );
  if (!bounds) return [];

  const resampled = await clipLayers(work, await overlappedBy(work, source, map.affine(base)), bounds);
  const found = await componentNear(
    work,
    resampled,
    vec3((axis) => seed[axis] - base[axis]),
  );
  const picking = { mapping: map.mapping(extent.min, base, 'overlap'), picking: { wholly: false } };
  const taken: Layer[] = [];
  for (const layer of source) {
    const parts: Topology[] = [];
    for (const { span, topology } of found) {
      const resources = { ...picking, ...topology.bind('region'), params: { spanBits: Math.log2(span) } };
      parts.push(await filterEntries(work, layer, { shader: member, resources, steps: map.pickingSteps }));
    }
    taken.push(bare(layer.span, await together(work, parts)));
  }
  return taken;
}
