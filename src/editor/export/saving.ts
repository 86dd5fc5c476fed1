import { InputError } from '../../base/errors';
import type { ExportSettings } from '../../engine/export/settings';
import type { Recipe } from '../../engine/recipe';
import { runJob } from '../state/jobs';
import { dismiss, showMessage } from '../state/messages';
import { runtime } from '../state/runtime';
import { recipeOf } from '../state/store';
import { saveBlob, saveStream } from './download';

/** The browser makes it safe for the file system. */
function fileName({ grids }: Recipe, extension: string): string {
  return `${grids.find(({ visible }) => visible)?.name || 'voxleaf'}.${extension}`;
}

/** The file that these settings make of the visible grids. */
export async function prepareFile(settings: ExportSettings, signal: AbortSignal, recipe = recipeOf()) {
  const { prepareExport } = await import('../../engine/export/export');
  if (!runtime.project) throw new InputError('The GPU is not ready. Try again in a moment.');
  return prepareExport(runtime.project.evaluator, { ...recipe, export: settings }, runtime.files, { signal });
}

export function exportFile(settings: ExportSettings): Promise<void> {
  const recipe = recipeOf();
  const name = fileName(recipe, settings.format);
  dismiss('general');
  return runJob(`Writing ${name}`, async (options) => {
    using file = await prepareFile(settings, options.signal, recipe);
    if (file.losses.length > 0) showMessage({ topic: 'general', kind: 'warning', text: file.losses.join(' ') });
    await saveStream(file.stream(options), name);
  });
}

export function saveProject(): Promise<void> {
  const recipe = recipeOf();
  const name = fileName(recipe, 'voxleaf');
  return runJob(`Writing ${name}`, async ({ signal }) => {
    const { writeProject } = await import('../../engine/file/project-file');
    const { stream, referenced } = await writeProject(recipe, runtime.files, { signal });
    await saveStream(stream, name);
    if (referenced.length === 0) return;
    const names = referenced.map((source) => source.fileName).join(', ');
    const text = `${name} does not hold ${names}. Keep that beside it: opening the project asks for it.`;
    showMessage({ topic: 'general', kind: 'warning', text });
  });
}

export function saveScreenshot(): Promise<void> {
  return runJob('Rendering', async ({ signal }) => {
    const picture = await runtime.viewport?.screenshot();
    if (picture && !signal.aborted) saveBlob(picture, fileName(recipeOf(), 'png'));
  });
}
