import { InputError } from '../../base/errors';
import type { ExportSettings } from '../../engine/export/settings';
import { stemOf } from '../../engine/import';
import type { Recipe } from '../../engine/recipe';
import type { FileSink } from '../../engine/session/exporting';
import { unitSymbol } from '../format';
import { requireSession, useConnection } from '../state/connection';
import { runJob } from '../state/jobs';
import { dismiss, isCancellation, isInterruption, showMessage } from '../state/messages';
import { recipeOf, unitOf, useEditor } from '../state/store';
import { saveBlob, saveStream } from './download';

/** After the file that the first visible grid came from, or else that grid. The browser makes it safe for the disk. */
function fileName({ grids, sources }: Recipe, extension: string): string {
  const grid = grids.find(({ visible }) => visible);
  const source = sources.find(({ id }) => id === grid?.inputs.at(0)?.source);
  return `${(source?.kind === 'file' ? stemOf(source.fileName) : grid?.name) || 'voxleaf'}.${extension}`;
}

export function exportFile(settings: ExportSettings): Promise<void> {
  const recipe = recipeOf();
  const name = fileName(recipe, settings.format);
  dismiss('general');
  return runJob(`Writing ${name}`, async (options) => {
    const save: FileSink = (stream, losses) => {
      if (losses.length > 0) showMessage({ topic: 'general', kind: 'warning', text: losses.join(' ') });
      return saveStream(stream, name);
    };
    try {
      await requireSession().writeExport({ ...recipe, export: settings }, save, options);
    } catch (cause) {
      if (!isInterruption(cause)) throw cause;
      // Only a job that the user has cancelled may end without a word, and `runJob` knows of that.
      const why = isCancellation(cause) ? 'the reading of its source was stopped' : 'the GPU was restarted';
      throw new InputError(`${name} was not written, because ${why}.`, { cause });
    }
  });
}

export function saveProject(): Promise<void> {
  const recipe = recipeOf();
  const name = fileName(recipe, 'voxleaf');
  return runJob(`Writing ${name}`, async ({ signal }) => {
    const { writeProject } = await import('../../engine/file/project-file');
    const { stream, referenced } = await writeProject(recipe, useEditor.getState().files, { signal });
    await saveStream(stream, name);
    if (referenced.length === 0) return;
    const names = referenced.map((source) => source.fileName).join(', ');
    const text = `${name} does not hold ${names}. Keep that beside it: opening the project asks for it.`;
    showMessage({ topic: 'general', kind: 'warning', text });
  });
}

export function saveScreenshot(): Promise<void> {
  return runJob('Rendering', async ({ signal }) => {
    const picture = await useConnection
      .getState()
      .viewport?.screenshot({ unit: unitSymbol(unitOf(useEditor.getState())) });
    if (picture && !signal.aborted) saveBlob(picture, fileName(recipeOf(), 'png'));
  });
}
