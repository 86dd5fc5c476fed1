import type { Shader } from '../src/gpu/shader';

/** The text of each declaration at the top of a module, with its attributes, by name. */
function declarationsOf(code: string): Map<string, string> {
  const declarations = new Map<string, string>();
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    depth += mark === '{' ? 1 : mark === '}' ? -1 : 0;
    if (depth > 0) continue;
    const text = code.slice(start, index + 1);
    const name = /\b(?:fn|override|const|struct|alias|var(?:<[^>]*>)?) (\w+)/.exec(text)?.[1];
    if (name) declarations.set(name, text);
    start = index + 1;
  }
  return declarations;
}

/** All that a declaration refers to, however indirectly. */
function reachedFrom(first: string, declarations: ReadonlyMap<string, string>): Set<string> {
  const reached = new Set([first]);
  for (const name of reached) {
    for (const [, word, next] of declarations.get(name)?.matchAll(/(?<![.\w])(\w+)([(:]?)/g) ?? []) {
      const text = declarations.get(word);
      // A parameter or a local may have the name of a function.
      if (text && next !== ':' && (next === '(' || !text.includes(`fn ${word}(`))) reached.add(word);
    }
  }
  return reached;
}

/**
 * The entry points that use each `override`, in code without comments. The reflection library misses the uses in
 * called functions and in the sizes of arrays.
 */
export function overridesOf(code: string, entries: readonly string[]): Shader['overrides'] {
  const declarations = declarationsOf(code);
  const names = [...declarations].flatMap(([name, text]) => (/\boverride /.test(text) ? name : []));
  for (const name of names) {
    const reached = reachedFrom(name, declarations);
    const other = names.find((each) => each !== name && reached.has(each));
    if (other) throw new Error(`Safari refuses the override ${name}, which is computed from ${other}. Use a function.`);
  }
  const uses = new Map(entries.map((entry) => [entry, reachedFrom(entry, declarations)]));
  return Object.fromEntries(names.map((name) => [name, entries.filter((entry) => uses.get(entry)?.has(name))]));
}
