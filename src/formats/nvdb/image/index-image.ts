import shader from '../../../../shaders/formats/nvdb/index.wgsl';
import type { Gpu } from '../../../gpu/gpu';
import type { Grid } from '../../../tree/grid';
import { transformIn } from '../../volume/frame';
import { GridImage, type ImageParts, treeOf } from './image';

/** A `ValueOnIndex` grid of the grid's leaves. Active voxels are numbered from 1, by rank. */
export function indexImage(
  gpu: Gpu,
  grid: Grid,
  parts: Pick<ImageParts, 'name'> & Partial<Pick<ImageParts, 'gridClass' | 'transform' | 'blind' | 'owns'>>,
): GridImage {
  return new GridImage(gpu, treeOf(grid), {
    gridClass: 'IndexGrid',
    ...parts,
    transform: parts.transform ?? transformIn(grid),
    type: 'OnIndex',
    nodes: { shader, constants: { HAS_INDICES: 1 } },
  });
}

/** A mask of the grid's leaves. */
export function maskImage(gpu: Gpu, grid: Grid, { name }: Pick<ImageParts, 'name'>): GridImage {
  return new GridImage(gpu, treeOf(grid), {
    name,
    transform: transformIn(grid),
    type: 'Mask',
    gridClass: 'Unknown',
    nodes: { shader, constants: { HAS_INDICES: 0 } },
  });
}
