import { containerSize, gridLayout, type GridLayout } from '../../engine/plain';
import type { ExportSettings } from '../../engine/export/settings';
import type { TreeSummary } from '../../engine/session/summary';

/** Of the `OnIndex` grid that the download button writes. */
export function indexLayout(name: string, { uppers, lowers, leaves }: TreeSummary): GridLayout {
  return gridLayout({ type: 'OnIndex', name, rootTiles: uppers, uppers, lowers, leaves });
}

/** Where a grid lies in its file, in bytes. */
export interface FilePlace {
  /** The end of the file's header and directory. */
  readonly gridsStart: number;
  readonly start: number;
}

/** Of one of the grids of an uncompressed file. */
export function placeInFile(
  grids: readonly { readonly name: string; readonly layout: GridLayout }[],
  index: number,
  { magic }: Pick<ExportSettings, 'magic'>,
): FilePlace {
  const sizeOfFirst = (count: number) =>
    containerSize(
      grids.map(({ name, layout }, at) => ({ name, size: at < count ? layout.size : 0 })),
      { magic },
    );
  return { gridsStart: sizeOfFirst(0), start: sizeOfFirst(index) };
}
