import { basename, dirname, join } from 'node:path';
import { InputError } from '../base/errors';
import { checkReplacement, readProject } from '../engine/file/project-file';
import { type ExportOptions, exportSettings, writeRecipe } from './export';
import { checkOutput, statIfAny } from './output';
import type { Terminal } from './terminal';

export async function run(
  terminal: Terminal,
  path: string,
  options: ExportOptions & { readonly source?: readonly string[] },
): Promise<void> {
  const project = await readProject(path);
  const settings = exportSettings(project.recipe.export, options);
  const files = new Map(project.files);
  const read = [path];
  for (const source of project.missing) {
    // A project from someone else must not reach files outside its own folder.
    const name = basename(source.fileName);
    const candidates = [
      ...(options.source ?? []).filter((given) => basename(given) === name),
      join(dirname(path), name),
    ];
    const sizes = await Promise.all(candidates.map(async (candidate) => (await statIfAny(candidate))?.size));
    const found = candidates[sizes.indexOf(source.size)] ?? candidates.find((_, index) => sizes[index] !== undefined);
    if (found === undefined)
      throw new InputError(`${path}: needs ${name}. Put it beside the project, or give it with --source.`);
    await checkReplacement(source, found);
    files.set(source.id, found);
    read.push(found);
  }
  await checkOutput(options.output, read);
  await writeRecipe(terminal, { ...project.recipe, export: settings }, files, options);
}
