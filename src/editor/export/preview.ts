import type { Export } from '../../formats/exported';
import type { GridLayout } from '../../formats/nvdb/layout';
import type { Query } from '../inspector/use-query';
import { recipeOf } from '../state/store';
import { prepareFile } from './saving';

export interface ExportPreview extends Pick<
  Export,
  'size' | 'quantisationError' | 'originShift' | 'notices' | 'losses'
> {
  readonly estimatedSize?: number;
  readonly grids: readonly { readonly label: string; readonly layout: GridLayout }[];
}

/** What the recipe's export settings would write. */
export const EXPORT_PREVIEW: Query<ExportPreview> = {
  key: (state) => recipeOf(state).export,
  async run(state, signal) {
    using file = await prepareFile(recipeOf(state).export, signal);
    const { size, quantisationError, originShift, notices, losses, images = [] } = file;
    const grids = images.map(({ description, layout }) => ({
      label: `${description.name} (${description.type})`,
      layout,
    }));
    return { size, estimatedSize: await file.estimateSize?.(), quantisationError, originShift, notices, losses, grids };
  },
};
