import '../../base/disposable';
import { InputError } from '../../base/errors';
import { ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import type { Cancellable } from '../../tree/source';
import type { Export, ExportedGrid, Exporter } from '../../formats/exported';
import { nvdb, vdb } from '../../formats/nvdb/export';
import { checkSettings, type ExportSettings } from '../../formats/settings';

const pointFile: Exporter = async (...parameters) => (await import('../../formats/points/export')).pointFile(...parameters);
const glb: Exporter = async (...parameters) => (await import('../../formats/gltf/export')).surfaceFile(...parameters);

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
