import shader from '../../shaders/viewer/splat.wgsl';
import { vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import { createLattice } from '../model/lattice';
import { IDENTITY, placedBy } from '../model/placement';
import { bindPoints } from '../ops/points/quantiser';
import type { Coloring } from './coloring';
import type { Frame, Shot } from './frame';
import { columnsOf, sectionPlane, type viewUniform, voxelWidths } from './uniforms';
import { centreOf, sizeOf } from './vectors';

/** The longest diagonal of a voxel that is drawn, in view space. */
export function voxelDiagonal({ scene, options, lens }: Shot): number {
  const diagonals = options.layers.voxels ? scene.grids.map(({ grid }) => Math.hypot(...voxelWidths(grid))) : [];
  return Math.max(0, ...diagonals) / lens.camera.distance;
}

/** Records the passes that draw the scene's points into `splats`, pausing wherever a submission should end. */
export function* splatPoints(
  gpu: Gpu,
  frame: Frame,
  coloring: Coloring,
  target: { view: ReturnType<typeof viewUniform>; splats: OwnedBuffer },
): Generator<void> {
  const { scene, lens, options, quality } = frame;
  const { distance } = lens.camera;
  const stride = Math.max(Math.ceil(pointCount(frame) / quality.points), 1);
  const common = {
    stride,
    section: sectionPlane(options.section, lens),
    lift: voxelDiagonal(frame),
    width: Math.max(Math.round((options.pointSize * quality.height) / lens.height), 1),
  };
  const batch = Math.ceil((quality.batchPixels * 32) / Math.max(common.width ** 2, 4));
  let unsubmitted = 0;
  for (const colors of [false, true]) {
    for (const { cloud, placement = IDENTITY } of scene.clouds) {
      const { chunks, bounds } = cloud;
      if (!bounds) continue;
      // Any lattice will do that is coarse enough for the kernel's float32 estimate of a position.
      const centre = centreOf(bounds);
      const cell = Math.max(Math.hypot(...sizeOf(bounds)) / 1024, Math.hypot(...centre) * 2 ** -36) || 1;
      const lattice = createLattice(Math.min(Math.max(cell, 1e-30), 1e30), centre);
      const corner = lens.toView(
        placedBy(
          placement,
          vec3((axis) => centre[axis] - cell / 2),
        ),
      );
      const toView = columnsOf(placement, cell / distance);
      for (const chunk of chunks) {
        const points = bindPoints(chunk, lattice);
        if (!points) continue;
        const resources = { ...target, ...points.resources, ...coloring.bindPoints(chunk) };
        const total = Math.ceil(chunk.records / 4 / stride);
        for (let firstGroup = 0; firstGroup < total; firstGroup += batch) {
          const groups = Math.min(batch, total - firstGroup);
          const params = { ...common, offset: corner, toView, firstGroup, groups, colors };
          gpu.forEach(shader, 'splat', groups, { ...resources, params }, points.constants);
          unsubmitted += groups;
          if (unsubmitted < batch) continue;
          unsubmitted = 0;
          yield;
        }
      }
    }
  }
}

/** How many records the frame would draw with no budget. */
export function pointCount({ scene, options }: Pick<Frame, 'scene' | 'options'>): number {
  return options.layers.points ? scene.clouds.reduce((total, { cloud }) => total + cloud.records, 0) : 0;
}
