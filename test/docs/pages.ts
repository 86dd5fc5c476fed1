import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../..');

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((page) => page.endsWith('.md') && existsSync(join(ROOT, page)));

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

function blocks(page, language) {
  return [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code);
}

/** The lines of the page's shell examples that call the command, other than the one that starts a server. */
export function commandsOf(page) {
  return blocks(page, 'sh')
    .flatMap((code) => code.replaceAll('\\\n', '').split('\n'))
    .map((line) => line.replace(/^npx /, ''))
    .filter((line) => /^(parallel .*)?voxleaf (?!open)/.test(line));
}

/** The page's examples of the library as one module, in which each later one continues the first. */
export function programOf(page) {
  const [first, ...rest] = blocks(page, 'ts');
  if (!first?.includes("from 'voxleaf'")) return undefined;
  const imports = /^import [^;]*;$/gm;
  const heads = [first, ...rest].flatMap((code) => code.match(imports) ?? []);
  return [...heads, first.replace(imports, ''), ...rest.map((code) => `{${code.replace(imports, '')}}`)].join('\n');
}
