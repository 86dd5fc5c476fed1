import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, textOf } from './pages';

const proseOf = (page) => textOf(page).replace(/^```.*?^```/gms, '');

/** As GitHub names them. */
const anchorsOf = (page) =>
  proseOf(page)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

function isDead(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? posix.join(posix.dirname(page), path) : page;
  if (!existsSync(join(import.meta.dirname, '../..', target))) return true;
  return anchor !== undefined && !anchorsOf(target).includes(anchor);
}

test('every link of the manual leads to a file and a heading', () => {
  const linksOf = (page) => proseOf(page).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  const dead = PAGES.flatMap((page) => linksOf(page).flatMap((link) => (isDead(page, link) ? `${page}: ${link}` : [])));
  expect(dead).toEqual([]);
});
