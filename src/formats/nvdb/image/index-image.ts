import shader from '../../../../shaders/formats/nvdb/index.wgsl';
import type { Gpu } from '../../../gpu/gpu';
import type { Grid } from '../../../tree/grid';
import { GridImage, type ImageParts } from './image';

/** A `ValueOnIndex` grid. Active voxels are numbered from 1, by rank. */
export function indexImage(
  gpu: Gpu,
  grid: Grid,
  parts: Pick<ImageParts, 'name'> & Partial<Pick<ImageParts, 'gridClass' | 'blind' | 'owns'>>,
): GridImage {
  return new GridImage(gpu, grid, {
    gridClass: 'IndexGrid',
    ...parts,
    type: 'OnIndex',
    nodes: { shader, constants: { HAS_INDICES: 1 } },
  });
}

export function maskImage(gpu: Gpu, grid: Grid, { name }: Pick<ImageParts, 'name'>): GridImage {
  return new GridImage(gpu, grid, {
    name,
    type: 'Mask',
    gridClass: 'Unknown',
    nodes: { shader, constants: { HAS_INDICES: 0 } },
  });
}
