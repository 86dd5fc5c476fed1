import { gridLayout, type GridLayout } from '../../formats/nvdb/layout';
import type { TreeSummary } from '../state/summary';

/** Of the `OnIndex` grid that the download button writes. */
export function indexLayout(name: string, { uppers, lowers, leaves }: TreeSummary): GridLayout {
  return gridLayout({ type: 'OnIndex', name, rootTiles: uppers, uppers, lowers, leaves });
}
