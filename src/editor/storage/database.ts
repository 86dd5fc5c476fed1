import { dequal } from 'dequal';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { InputError } from '../../base/errors';
import { recipeFromJson, recipeToJson } from '../../engine/file/schema';
import type { Recipe, SourceFiles } from '../../engine/recipe';
import type { Input } from '../../formats/bytes/sources';
import { isSamePage, paged, type StepPage, unpaged } from './step-pages';

export interface Autosave {
  readonly id: string;
  readonly title: string;
  readonly time: number;
  readonly steps: number;
  readonly sourceIds: readonly string[];
  readonly sourceBytes: number;
  /** The recipe, without the steps that are in pages. */
  readonly json: string;
}

interface Schema extends DBSchema {
  saves: { key: string; value: Autosave };
  /** By the autosave's id and the page's number. */
  pages: { key: [string, number]; value: StepPage };
  /** By source id. Several autosaves may share one. */
  files: { key: string; value: Input };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database() {
  return (opened ??= new Promise((resolve, reject) => {
    openDB<Schema>('voxleaf', 2, {
      upgrade(created, oldVersion) {
        if (oldVersion < 1) {
          created.createObjectStore('saves', { keyPath: 'id' });
          created.createObjectStore('files');
        }
        created.createObjectStore('pages');
      },
      blocked() {
        opened = undefined;
        reject(new Error('an older Voxleaf is open in another tab'));
      },
    }).then(resolve, reject);
  }));
}

function pagesOf(id: string, first = 0): IDBKeyRange {
  return IDBKeyRange.bound([id, first], [id, Infinity]);
}

/** In one transaction, because another tab may be writing it. */
async function readRecipe(id: string): Promise<Recipe> {
  const transaction = (await database()).transaction(['saves', 'pages']);
  const [autosave, pages] = await Promise.all([
    transaction.objectStore('saves').get(id),
    transaction.objectStore('pages').getAll(pagesOf(id)),
  ]);
  if (!autosave) throw new InputError('That autosave has been deleted.');
  return unpaged(pages, recipeFromJson(autosave.json));
}

/** The newest first. */
export async function listAutosaves(): Promise<Autosave[]> {
  return (await (await database()).getAll('saves')).sort((a, b) => b.time - a.time);
}

export async function findAutosaveOf(recipe: Recipe): Promise<string | undefined> {
  const { pages, rest } = paged(recipe);
  const wanted = recipeToJson(rest);
  for (const { id, json } of await listAutosaves()) {
    if (json === wanted && dequal(await (await database()).getAll('pages', pagesOf(id)), pages)) return id;
  }
  return undefined;
}

/** @param stored What this tab last wrote there, if nothing can have changed it since. */
export async function writeAutosave(id: string, recipe: Recipe, stored?: Recipe): Promise<void> {
  const { sources, grids } = recipe;
  const { pages, rest } = paged(recipe);
  const storedPages = stored ? paged(stored).pages : [];
  const transaction = (await database()).transaction(['saves', 'pages'], 'readwrite');
  const pageStore = transaction.objectStore('pages');
  await Promise.all([
    transaction.objectStore('saves').put({
      id,
      title: grids.map(({ name }) => name).join(', '),
      time: Date.now(),
      steps: grids.reduce((total, { steps }) => total + steps.length, 0),
      sourceIds: sources.map((source) => source.id),
      sourceBytes: sources.reduce((total, source) => total + (source.kind === 'file' ? source.size : 0), 0),
      json: recipeToJson(rest),
    }),
    ...pages.flatMap((page, at) => (isSamePage(page, storedPages.at(at)) ? [] : pageStore.put(page, [id, at]))),
    pageStore.delete(pagesOf(id, pages.length)),
    transaction.done,
  ]);
}

export async function readAutosave({ id }: Autosave): Promise<{ recipe: Recipe; files: SourceFiles }> {
  // The pages are checked too, since another version may have written them.
  const recipe = recipeFromJson(recipeToJson(await readRecipe(id)));
  const files = new Map<string, Input>();
  for (const source of recipe.sources) {
    const file = await (await database()).get('files', source.id);
    if (file) files.set(source.id, file);
  }
  return { recipe, files };
}

export async function storedSourceIds(): Promise<Set<string>> {
  return new Set(await (await database()).getAllKeys('files'));
}

export async function storeFile(sourceId: string, file: Input): Promise<void> {
  await (await database()).put('files', file, sourceId);
}

/** Also deletes the files that no other autosave needs. */
export async function deleteAutosave(id: string): Promise<void> {
  await (await database()).delete('saves', id);
  await (await database()).delete('pages', pagesOf(id));
  const transaction = (await database()).transaction(['saves', 'files'], 'readwrite');
  const used = new Set((await transaction.objectStore('saves').getAll()).flatMap(({ sourceIds }) => sourceIds));
  const files = transaction.objectStore('files');
  const unused = (await files.getAllKeys()).filter((id) => !used.has(id));
  await Promise.all([...unused.map((id) => files.delete(id)), transaction.done]);
}
