import { gridLayout, type GridLayout } from '../../engine/plain';
import type { TreeSummary } from '../../engine/session/summary';

/** Of the `OnIndex` grid that the download button writes. */
export function indexLayout(name: string, { uppers, lowers, leaves }: TreeSummary): GridLayout {
  return gridLayout({ type: 'OnIndex', name, rootTiles: uppers, uppers, lowers, leaves });
}
