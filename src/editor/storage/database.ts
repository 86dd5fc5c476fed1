import { dequal } from 'dequal';
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { InputError } from '../../base/errors';
import type { Input } from '../../engine/plain';
import type { Recipe, SourceFiles } from '../../engine/recipe';
import { isSamePage, paged, type StepPage, unpaged } from './step-pages';

export interface Autosave {
  readonly id: string;
  /** When it was last written, which also tells whether another tab has done so. */
  readonly time: number;
  readonly steps: number;
  readonly sourceIds: readonly string[];
  readonly sourceBytes: number;
  /** The recipe, without the steps that are in pages. */
  readonly json: string;
  /** A small picture, as a data URL. */
  readonly thumbnail?: string;
}

interface Schema extends DBSchema {
  saves: { key: string; value: Autosave };
  /** By the autosave's id and the page's number. */
  pages: { key: [string, number]; value: StepPage };
  /** By source id. Several autosaves may share one. */
  files: { key: string; value: Input };
}

/** A first visit needs none of it before the first picture. */
const schema = () => import('../../engine/file/schema');

function pagesOf(id: string, first = 0): IDBKeyRange {
  return IDBKeyRange.bound([id, first], [id, Infinity]);
}

/** The autosaves of every tab, and copies of their source files. */
export class Database {
  private opened?: Promise<IDBPDatabase<Schema>>;

  /** The newest first. */
  async list(): Promise<Autosave[]> {
    return (await (await this.open()).getAll('saves')).sort((a, b) => b.time - a.time);
  }

  async get(id: string): Promise<Autosave | undefined> {
    return (await this.open()).get('saves', id);
  }

  /** The id of an autosave that holds this very recipe. */
  async find(recipe: Recipe): Promise<string | undefined> {
    const { pages, rest } = paged(recipe);
    const wanted = (await schema()).recipeToJson(rest);
    for (const { id, json } of await this.list()) {
      if (json === wanted && dequal(await (await this.open()).getAll('pages', pagesOf(id)), pages)) return id;
    }
    return undefined;
  }

  /** @param stored What this tab last wrote there, if nothing can have changed it since. */
  async write({ id, time }: Pick<Autosave, 'id' | 'time'>, recipe: Recipe, stored?: Recipe): Promise<void> {
    const { sources, grids } = recipe;
    const { pages, rest } = paged(recipe);
    const json = (await schema()).recipeToJson(rest);
    const storedPages = stored ? paged(stored).pages : [];
    const transaction = (await this.open()).transaction(['saves', 'pages'], 'readwrite');
    const [saveStore, pageStore] = [transaction.objectStore('saves'), transaction.objectStore('pages')];
    const { thumbnail } = (await saveStore.get(id)) ?? {};
    await Promise.all([
      saveStore.put({
        id,
        time,
        steps: grids.reduce((total, { steps }) => total + steps.length, 0),
        sourceIds: sources.map((source) => source.id),
        sourceBytes: sources.reduce((total, source) => total + (source.kind === 'file' ? source.size : 0), 0),
        json,
        thumbnail,
      }),
      ...pages.flatMap((page, at) => (isSamePage(page, storedPages.at(at)) ? [] : pageStore.put(page, [id, at]))),
      pageStore.delete(pagesOf(id, pages.length)),
      transaction.done,
    ]);
  }

  async setThumbnail(id: string, thumbnail: string): Promise<void> {
    const { store, done } = (await this.open()).transaction('saves', 'readwrite');
    const autosave = await store.get(id);
    await Promise.all([autosave && store.put({ ...autosave, thumbnail }), done]);
  }

  async read(id: string): Promise<{ time: number; recipe: Recipe; files: SourceFiles }> {
    const { recipeFromJson, recipeToJson } = await schema();
    // In one transaction, because another tab may be writing it.
    const transaction = (await this.open()).transaction(['saves', 'pages']);
    const [autosave, pages] = await Promise.all([
      transaction.objectStore('saves').get(id),
      transaction.objectStore('pages').getAll(pagesOf(id)),
    ]);
    if (!autosave) throw new InputError('That autosave has been deleted.');
    // The pages are checked too, since another version may have written them.
    const recipe = recipeFromJson(recipeToJson(unpaged(pages, recipeFromJson(autosave.json))));
    const files = new Map<string, Input>();
    for (const source of recipe.sources) {
      const file = await (await this.open()).get('files', source.id);
      if (file) files.set(source.id, file);
    }
    return { time: autosave.time, recipe, files };
  }

  async storedSourceIds(): Promise<Set<string>> {
    return new Set(await (await this.open()).getAllKeys('files'));
  }

  /** Gives the copy, which stays readable whatever becomes of the original. */
  async storeFile(sourceId: string, file: Input): Promise<Input> {
    // Of a file on disk, a browser may store only the path.
    const copy = file instanceof File ? new File([await new Response(file.stream()).blob()], file.name) : file;
    await (await this.open()).put('files', copy, sourceId);
    return (await (await this.open()).get('files', sourceId)) ?? copy;
  }

  /** Also deletes the files that no other autosave needs. */
  async delete(id: string): Promise<void> {
    const database = await this.open();
    await database.delete('saves', id);
    await database.delete('pages', pagesOf(id));
    const transaction = database.transaction(['saves', 'files'], 'readwrite');
    const used = new Set((await transaction.objectStore('saves').getAll()).flatMap(({ sourceIds }) => sourceIds));
    const files = transaction.objectStore('files');
    const unused = (await files.getAllKeys()).filter((id) => !used.has(id));
    await Promise.all([...unused.map((id) => files.delete(id)), transaction.done]);
  }

  private open(): Promise<IDBPDatabase<Schema>> {
    return (this.opened ??= new Promise((resolve, reject) => {
      openDB<Schema>('voxleaf', 2, {
        upgrade(created, oldVersion) {
          if (oldVersion < 1) {
            created.createObjectStore('saves', { keyPath: 'id' });
            created.createObjectStore('files');
          }
          created.createObjectStore('pages');
        },
        blocked: () => {
          this.opened = undefined;
          reject(new Error('an older Voxleaf is open in another tab'));
        },
      }).then(resolve, reject);
    }));
  }
}
