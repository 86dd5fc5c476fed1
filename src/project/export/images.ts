import { InputError } from '../../base/errors';
import type { Gpu } from '../../gpu/gpu';
import { requireResident } from '../../grid/points/residency';
import type { GridImage } from '../../grid/serialise/image';
import { indexImage, maskImage } from '../../grid/serialise/index-image';
import type { Cancellable } from '../../grid/tree/source';
import type { ExportedGrid } from './exported';
import type { ExportSettings } from './settings';

async function pointImage(gpu: Gpu, exported: ExportedGrid, settings: ExportSettings & Cancellable, notices: string[]) {
  const { name, grid, points } = exported;
  const cloud = exported.cloud ?? (points && requireResident('A point grid'));
  if (!cloud) throw new InputError(`A point grid needs points, and "${name}" was not built from any.`);
  const [{ pointGridImage }, { losslessEncoding, quantisationError }] = await Promise.all([
    import('../../grid/point-grid/image'),
    import('../../grid/point-grid/encodings'),
  ]);
  const encoding = settings.encoding === 'auto' ? losslessEncoding(cloud) : settings.encoding;
  const error = quantisationError(encoding, cloud, grid.lattice);
  if (error)
    notices.push(`${name}: The ${encoding} encoding moves a point by up to ${error.toPrecision(2)} on each axis.`);
  return pointGridImage(gpu, grid, cloud, { name, encoding, signal: settings.signal });
}

/** The grid as one of the NanoVDB types that hold no values. */
export async function topologyImage(
  gpu: Gpu,
  exported: ExportedGrid,
  settings: ExportSettings & Cancellable,
  notices: string[],
): Promise<GridImage> {
  if (settings.type === 'points') return pointImage(gpu, exported, settings, notices);
  return (settings.type === 'mask' ? maskImage : indexImage)(gpu, exported.grid, { name: exported.name });
}
