import '../../base/disposable';
import { InputError } from '../../base/errors';
import { ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Cancellable } from '../../grid/tree/source';
import type { Export, ExportedGrid, Exporter } from './exported';
import { nvdb, vdb } from './volume-files';
import { checkSettings, type ExportSettings } from './settings';

const pointFile: Exporter = async (gpu, grids, settings, owned) => {
  const write =
    settings.format === 'las'
      ? (await import('../../writers/las')).writeLas
      : (await import('../../writers/ply')).writePly;
  const { oneAfterAnother, pointsOf } = await import('./point-files');
  const source = oneAfterAnother(grids.map((grid) => owned.use(pointsOf(gpu, grid, settings.points))));
  const notices = grids
    .filter(({ cloud, points }) => settings.points === 'surviving' && !cloud && !points)
    .map(({ name }) => `${name}: It was not built from points, so the file has the centres of its voxels.`);
  return { notices, stream: (options) => write(source, options) };
};

const glb: Exporter = async (gpu, grids) => {
  if (grids.length > 1)
    throw new InputError(`A .glb file takes one grid, not ${grids.length}. Join them, or hide the others.`);
  const [{ name, grid, up = 'z' }] = grids;
  const [{ downloadGrid }, { writeGlb }] = await Promise.all([
    import('../../grid/import/download'),
    import('../../writers/glb'),
  ]);
  const leaves = await downloadGrid(gpu, grid, name);
  return { stream: (options) => writeGlb(leaves, { up, ...options }) };
};

const EXPORTERS: Record<ExportSettings['format'], Exporter> = { nvdb, vdb, las: pointFile, ply: pointFile, glb };

/** Prepares a file of these grids, which must stay alive for as long as the result does. */
export async function exportGrids(
  gpu: Gpu,
  grids: readonly ExportedGrid[],
  settings: ExportSettings & Cancellable,
): Promise<Export> {
  checkSettings(settings);
  if (grids.length === 0) throw new InputError('There is no visible grid to export.');
  using owned = new DisposableStack();
  const file = await EXPORTERS[settings.format](gpu, grids, settings, owned);
  const kept = owned.move();
  return { originShift: ZERO, notices: [], ...file, [Symbol.dispose]: () => kept.dispose() };
}
