import { DEFAULT_EXPORT } from '../../engine/export/settings';
import type { ExportPreview } from '../../engine/session/exporting';
import type { Query } from '../inspector/use-query';
import { recipeOf } from '../state/store';

/** What the recipe's export settings would write. */
export const EXPORT_PREVIEW: Query<ExportPreview> = {
  name: 'export',
  key: (state) => recipeOf(state).export,
  run: (session, state, signal) => session.previewExport(recipeOf(state), { signal }),
};

/** What the download button would write. */
export const DOWNLOAD_PREVIEW: Query<ExportPreview> = {
  name: 'export',
  key: () => DEFAULT_EXPORT,
  run: (session, state, signal) => session.previewExport({ ...recipeOf(state), export: DEFAULT_EXPORT }, { signal }),
};
