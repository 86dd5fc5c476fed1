import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { requireResident } from '../../ops/points/residency';
import type { Cancellable } from '../../tree/source';
import type { Export, ExportedGrid } from '../exported';
import type { OutputSettings } from '../settings';
import { indexImage, maskImage } from './image/index-image';

/** The grids of a file, and what there is to say about them. */
export type Contents = Partial<Pick<Export, 'originShift' | 'notices' | 'quantisationError'>> &
  Required<Pick<Export, 'images'>>;

/** Index and mask grids hold nothing of Voxleaf's own, so their bytes are those that NanoVDB would write. */
export function topologyGrids(
  gpu: Gpu,
  grids: readonly ExportedGrid[],
  type: 'index' | 'mask',
  owned: DisposableStack,
): Contents {
  const imageOf = type === 'mask' ? maskImage : indexImage;
  return { images: grids.map(({ name, grid }) => owned.use(imageOf(gpu, grid, { name }))) };
}

export async function pointGrids(
  gpu: Gpu,
  grids: readonly ExportedGrid[],
  settings: OutputSettings & Cancellable,
  owned: DisposableStack,
): Promise<Contents> {
  const [{ pointGridImage }, { losslessEncoding, quantisationError }, { carriedArrays }] = await Promise.all([
    import('./point-grid/image'),
    import('./point-grid/encodings'),
    import('./point-grid/arrays'),
  ]);
  const [images, notices, errors] = [[], [], []] as [Contents['images'][number][], string[], number[]];
  for (const { name, grid, points, forms = [], ...exported } of grids) {
    const cloud = exported.cloud ?? (points && requireResident('A point grid'));
    if (!cloud) throw new InputError(`A point grid needs points, and "${name}" was not built from any.`);
    const encoding = settings.encoding === 'auto' ? losslessEncoding(cloud) : settings.encoding;
    const error = quantisationError(encoding, cloud, grid.lattice);
    if (error !== null) errors.push(error);
    if (error)
      notices.push(`${name}: The ${encoding} encoding moves a point by up to ${error.toPrecision(2)} on each axis.`);
    const options = { name, signal: settings.signal };
    const stored = points ? [] : forms.flatMap((form) => (form.points ? form.grids : []));
    const arrays = await carriedArrays(gpu, stored, () =>
      pointGridImage(gpu, grid, cloud, { ...options, encoding: 'id' }),
    );
    images.push(owned.use(await pointGridImage(gpu, grid, cloud, { ...options, encoding, arrays })));
  }
  return { images, notices, quantisationError: errors.length > 0 ? Math.max(...errors) : undefined };
}
