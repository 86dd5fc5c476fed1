import type { ByteSource } from '../../base/bytes';
import type { ExportedGrid, Exporter } from '../exported';
import type { OutputSettings } from '../settings';
import { placementOf } from '../volume/recorded-frame';
import { writeContainer } from './container';
import { describeFile } from './describe';
import { readGridHeader } from './header';
import { gridLayout } from './layout';

async function describeCopy(grid: ByteSource) {
  const header = await readGridHeader(grid);
  const { name, type, size } = header;
  const leafBytes = header.leaves && (header.blind.length > 0 ? header.blindMetadata : size) - header.leaf;
  const blind = header.blind.filter(({ dataClass }) => dataClass !== 'GridName');
  return { name, type, size, layout: gridLayout({ ...header, leafBytes, blind }) };
}

/** The grids as their own files have them. Quantised values would change if they were encoded again. */
export async function copiedFile(items: readonly ExportedGrid[], settings: OutputSettings): ReturnType<Exporter> {
  const grids = items.flatMap(({ forms = [] }) => forms.flatMap((form) => form.grids));
  const { container, ...file } = describeFile(await Promise.all(grids.map(describeCopy)), settings);
  const { originShift } = placementOf(items[0].grid.metadata);
  return { ...file, originShift, stream: (options) => writeContainer(grids, { ...container, ...options }) };
}
