import type { GridResult } from '../evaluate/evaluation';
import type { ExportSettings } from './settings';

/** An index grid is the default, and whoever built or read a volume may not expect that. */
export function unwrittenValues(grids: readonly GridResult[], settings: ExportSettings, remedy: string): string[] {
  const isIndex = settings.format === 'nvdb' && settings.preset === 'none' && settings.type === 'index';
  const valued = isIndex && grids.find(({ grid }) => grid.own);
  return valued ? [`${valued.name}: An index grid leaves out its values. Keep them ${remedy}.`] : [];
}
