import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { EMPTY_AUTOSAVE, Shelf } from '../../src/editor/storage/shelf';

/** Which autosave is written is decided apart from how, so a map can stand for the database. */
function storage() {
  const saves = new Map();
  return {
    saves,
    get: async (id) => saves.get(id),
    find: async (recipe) => [...saves.values()].find((save) => save.recipe === recipe)?.id,
    write: async (save, recipe) => void saves.set(save.id, { ...save, recipe }),
  };
}

const version = (name) => ({ name, grids: [{}] });
const namesIn = ({ saves }) => [...saves.values()].map(({ recipe }) => recipe.name);

beforeEach(() => {
  let time = 0;
  vi.spyOn(Date, 'now').mockImplementation(() => ++time);
  vi.stubGlobal('sessionStorage', { setItem() {} });
  vi.stubGlobal('navigator', { locks: { request: async (name, options, hold) => hold({}) } });
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test('undoing past the opening of an autosave or a project leaves that as it is', async () => {
  const database = storage();
  const [tab, otherTab] = [new Shelf(database), new Shelf(database)];
  const own = { project: 'own', recipe: version('own') };
  await tab.write(own);
  await otherTab.write({ project: 'other', recipe: version('other') });
  await tab.adopt([...database.saves.values()][1]);
  await tab.write(own);
  await tab.write({ project: 'file', recipe: version('file') });
  await tab.write({ project: 'own', recipe: version('own, changed') });
  expect(namesIn(database)).toEqual(['own, changed', 'other', 'file']);
});

test('going back to a project does not overwrite what another tab has made of its autosave', async () => {
  const database = storage();
  const [tab, otherTab] = [new Shelf(database), new Shelf(database)];
  const own = { project: 'own', recipe: version('own') };
  await tab.write(own);
  await tab.write({ project: 'next', recipe: version('next') });
  await otherTab.write({ project: await otherTab.adopt([...database.saves.values()][0]), recipe: version('taken on') });
  await tab.write(own);
  expect(namesIn(database)).toEqual(['taken on', 'next', 'own']);
});

test('removing the last grid is saved, and so is what there was before', async () => {
  const database = storage();
  const tab = new Shelf(database);
  await tab.write({ project: 'own', recipe: version('own') });
  await tab.write({ project: 'own', recipe: { name: 'nothing', grids: [] } });
  expect(namesIn(database)).toEqual(['own', 'nothing']);
  expect(database.saves.has(EMPTY_AUTOSAVE)).toBe(true);
});
