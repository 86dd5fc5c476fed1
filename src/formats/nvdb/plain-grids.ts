import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import type { Gpu } from '../../gpu/gpu';
import { requireResident } from '../../ops/points/residency';
import type { Cancellable } from '../../tree/source';
import type { Export, ExportedGrid } from '../exported';
import type { OutputSettings } from '../settings';

/** The grids of a file, and what there is to say about them. */
export type Contents = Partial<Pick<Export, 'originShift' | 'notices' | 'quantisationError'>> &
  Required<Pick<Export, 'images'>>;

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
  for (const { name, grid, points, cloudParts = [], ...exported } of grids) {
    const cloud = exported.cloud ?? (points && requireResident('A point grid'));
    if (!cloud) throw new InputError(`A point grid needs points, and "${name}" was not built from any.`);
    // The positions are those of the lattice, which only its transform takes to the world.
    const isPlaced = grid.placement && cloudParts.length > 0;
    const usual = isPlaced ? 'grid64' : losslessEncoding(cloud);
    const encoding = settings.encoding === 'auto' ? usual : settings.encoding;
    if (isPlaced && encoding.startsWith('world'))
      throw new InputError(`${quote(name)} is turned, so its points need an encoding in grid or voxel space.`);
    const error = quantisationError(encoding, cloud, grid.lattice);
    if (error !== null) errors.push(error);
    if (error && encoding !== usual)
      notices.push(`${name}: The ${encoding} encoding moves a point by up to ${error.toPrecision(2)} on each axis.`);
    const options = { name, signal: settings.signal };
    const arrays = await carriedArrays(gpu, cloudParts, () =>
      pointGridImage(gpu, grid, cloud, { ...options, encoding: 'id' }),
    );
    images.push(owned.use(await pointGridImage(gpu, grid, cloud, { ...options, encoding, arrays })));
  }
  return { images, notices, quantisationError: errors.length > 0 ? Math.max(...errors) : undefined };
}
