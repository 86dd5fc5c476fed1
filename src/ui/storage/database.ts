import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { recipeFromJson, recipeToJson } from '../../project/file/schema';
import type { Recipe, SourceFiles } from '../../project/recipe';
import type { Input } from '../../readers/open';

export interface Autosave {
  readonly id: string;
  readonly title: string;
  readonly time: number;
  readonly steps: number;
  readonly sourceIds: readonly string[];
  readonly sourceBytes: number;
  readonly json: string;
}

interface Schema extends DBSchema {
  saves: { key: string; value: Autosave };
  /** By source id. Several autosaves may share one. */
  files: { key: string; value: Input };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

function database() {
  return (opened ??= openDB<Schema>('voxleaf', 1, {
    upgrade(created) {
      created.createObjectStore('saves', { keyPath: 'id' });
      created.createObjectStore('files');
    },
  }));
}

/** The newest first. */
export async function listAutosaves(): Promise<Autosave[]> {
  return (await (await database()).getAll('saves')).sort((a, b) => b.time - a.time);
}

export async function findAutosaveOf(recipe: Recipe): Promise<string | undefined> {
  const wanted = recipeToJson(recipe);
  return (await listAutosaves()).find(({ json }) => json === wanted)?.id;
}

export async function writeAutosave(id: string, recipe: Recipe): Promise<void> {
  const { sources, grids } = recipe;
  await (
    await database()
  ).put('saves', {
    id,
    title: grids.map(({ name }) => name).join(', '),
    time: Date.now(),
    steps: grids.reduce((total, { steps }) => total + steps.length, 0),
    sourceIds: sources.map((source) => source.id),
    sourceBytes: sources.reduce((total, source) => total + (source.kind === 'file' ? source.size : 0), 0),
    json: recipeToJson(recipe),
  });
}

export async function readAutosave({ json, sourceIds }: Autosave): Promise<{ recipe: Recipe; files: SourceFiles }> {
  const files = new Map<string, Input>();
  for (const id of sourceIds) {
    const file = await (await database()).get('files', id);
    if (file) files.set(id, file);
  }
  return { recipe: recipeFromJson(json), files };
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
  const transaction = (await database()).transaction(['saves', 'files'], 'readwrite');
  const used = new Set((await transaction.objectStore('saves').getAll()).flatMap(({ sourceIds }) => sourceIds));
  const files = transaction.objectStore('files');
  const unused = (await files.getAllKeys()).filter((id) => !used.has(id));
  await Promise.all([...unused.map((id) => files.delete(id)), transaction.done]);
}
