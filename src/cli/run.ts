import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../base/errors';
import { checkReplacement, readProject } from '../engine/file/project-file';
import { type ExportOptions, exportSettings, RecipeWriter } from './export';
import { checkOutput, statIfAny } from './output';
import type { Terminal } from './terminal';

export async function run(
  terminal: Terminal,
  path: string,
  options: ExportOptions & { readonly source?: readonly string[] },
): Promise<void> {
  const project = await readProject(path);
  const settings = exportSettings(project.recipe.export, options);
  await using writer = new RecipeWriter(terminal, options);
  const files = new Map(project.files);
  const read = [path];
  const given = [...(options.source ?? [])];
  for (const source of project.missing) {
    // A project from someone else must not reach files outside its own folder.
    const name = basename(source.fileName);
    const beside = join(dirname(path), name);
    // Sources of one name take the given files in order, and none is taken twice.
    const isTaken = read.some((file) => resolve(file) === resolve(beside));
    const candidates = [...given.filter((file) => basename(file) === name), ...(isTaken ? [] : [beside])];
    const sizes = await Promise.all(candidates.map(async (candidate) => (await statIfAny(candidate))?.size));
    const found = candidates[sizes.indexOf(source.size)] ?? candidates.find((_, index) => sizes[index] !== undefined);
    if (found === undefined) {
      const count = project.missing.filter(({ fileName }) => basename(fileName) === name).length;
      const need =
        count > 1
          ? `${count} files named ${name}. Give each with --source, in the project's order`
          : `${name}. Put it beside the project, or give it with --source`;
      throw new InputError(`${path}: needs ${need}.`);
    }
    if (given.includes(found)) given.splice(given.indexOf(found), 1);
    await checkReplacement(source, found);
    files.set(source.id, found);
    read.push(found);
  }
  await checkOutput(options.output, read);
  const report = await writer.write({ ...project.recipe, export: settings }, files, options.output);
  report();
}
