import '../../base/disposable';
import { InputError } from '../../base/errors';
import { ZERO } from '../../base/vec3';
import { type Content, lossOf } from '../../formats/contents';
import type { Export, ExportedGrid } from '../../formats/exported';
import type { Gpu } from '../../gpu/gpu';
import { isColor } from '../../model/channel';
import type { Cancellable } from '../../tree/source';
import { OUTPUTS } from '../registry/formats';
import { checkSettings, type ExportSettings } from './settings';

/** Float colours that a file cannot keep as they are still colour it, in 8 bits. */
async function withFittingColors(gpu: Gpu, item: ExportedGrid, kept: readonly Content[], owned: DisposableStack) {
  const floats = item.grid.colors ? undefined : item.grid.channels.find(isColor);
  if (floats?.type !== 'f32' || kept.includes(floats.isOwn ? 'values' : 'channels')) return item;
  const { withRoundedColors } = await import('../../formats/volume/rounded-colors');
  return { ...item, grid: owned.use(withRoundedColors(gpu, item.grid, floats)) };
}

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
  const written = [];
  for (const item of grids) written.push(await withFittingColors(gpu, item, output.keeps(settings, item), owned));
  const file = await output.prepare(gpu, written, settings, owned);
  const losses = [...grids.flatMap((grid) => lossOf(grid, output.keeps(settings, grid)) ?? []), ...(file.losses ?? [])];
  const kept = owned.move();
  return { originShift: ZERO, notices: [], ...file, losses, [Symbol.dispose]: () => kept.dispose() };
}
