import '../../base/disposable';
import { InputError } from '../../base/errors';
import { ZERO } from '../../base/vec3';
import { lossOf } from '../../formats/contents';
import type { Export, ExportedGrid } from '../../formats/exported';
import type { Gpu } from '../../gpu/gpu';
import type { Cancellable } from '../../tree/source';
import { OUTPUTS } from '../registry/formats';
import { checkSettings, type ExportSettings } from './settings';

/** Prepares a file of these grids, which must stay alive for as long as the result does. */
export async function exportGrids(
  gpu: Gpu,
  grids: readonly ExportedGrid[],
  settings: ExportSettings & Cancellable,
): Promise<Export> {
  checkSettings(settings);
  if (grids.length === 0) throw new InputError('There is no visible grid to export.');
  using owned = new DisposableStack();
  const output = OUTPUTS[settings.format];
  const file = await output.prepare(gpu, grids, settings, owned);
  const losses = [...grids.flatMap((grid) => lossOf(grid, output.keeps(settings, grid)) ?? []), ...(file.losses ?? [])];
  const kept = owned.move();
  return { originShift: ZERO, notices: [], ...file, losses, [Symbol.dispose]: () => kept.dispose() };
}
