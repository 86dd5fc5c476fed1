import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { normalizePath, type Plugin } from 'vite';
import { assemble, type ShaderFile } from '../src/gpu/shader.ts';
import { overridesOf } from './wgsl-overrides.ts';
import { constantsOf, reflect } from './wgsl-reflect.ts';

const SHADERS = join(import.meta.dirname, '../shaders');
const ASSEMBLER = join(import.meta.dirname, '../src/gpu/shader.ts');

/** Marks the module that holds one file's text, which a bundle has once however many shaders include it. */
const TEXT = '?text';

/** Text, or an `#include`. */
type Part = string | { readonly path: string; readonly as: string };

/** WGSL zeroes a local `var` each time it is declared, but Dawn on SwiftShader does so only once in a loop. */
function initialiseLocals(code: string): string {
  return code.replace(/^( +var [\w$]+): ([^=;]+);/gm, '$1 = $2();');
}

/** Leaves out comments and indentation. An include's path is relative to shaders/. */
function readParts(path: string): Part[] {
  return initialiseLocals(readFileSync(path, 'utf8').replace(/\/\/.*$/gm, ''))
    .replace(/^\s+/gm, '')
    .split(/^(#include .*)\s*/m)
    .filter(Boolean)
    .map((part) => {
      const [, name, as = ''] = /^#include "(.+)"(?: as ([\w$]+))?\s*$/.exec(part) ?? [];
      return name ? { path: join(SHADERS, name), as } : part;
    });
}

/** Links the files as a bundler links their modules, and notes each in `files`. */
function link(path: string, files: Map<string, ShaderFile>): ShaderFile {
  const file =
    files.get(path) ??
    readParts(path).map((part) => (typeof part === 'string' ? part : { file: link(part.path, files), as: part.as }));
  files.set(path, file);
  return file;
}

export const codeOf = (path: string) => assemble(link(path, new Map()));

const specifier = (path: string) => JSON.stringify(normalizePath(path));

function textModule(path: string): string {
  const imports: string[] = [];
  const parts = readParts(path).map((part, index) => {
    if (typeof part === 'string') return JSON.stringify(part);
    imports.push(`import file${index} from ${specifier(part.path + TEXT)};`);
    return `{ file: file${index}, as: ${JSON.stringify(part.as)} }`;
  });
  return [...imports, `export default [${parts.join(', ')}];`].join('\n');
}

function shaderModule(path: string, file: ShaderFile): string {
  const code = assemble(file);
  const { entries, structs } = reflect(code);
  return `import { assemble } from ${specifier(ASSEMBLER)};
import file from ${specifier(path + TEXT)};
${constantsOf(code)
  .map(([name, value]) => `export const ${name} = ${value};`)
  .join('\n')}
export default {
  name: ${JSON.stringify(basename(path, '.wgsl'))},
  get code() { return assemble(file); },
  entries: ${JSON.stringify(entries)},
  overrides: ${JSON.stringify(overridesOf(code, Object.keys(entries)))},
  structs: ${JSON.stringify(structs)},
};`;
}

/** Imports a `.wgsl` file as a `Shader`, so that bindings and struct layouts are declared once, in WGSL. */
export function wgsl(): Plugin {
  return {
    name: 'wgsl',
    load(id) {
      if (id.endsWith(`.wgsl${TEXT}`)) return { code: textModule(id.slice(0, -TEXT.length)), moduleType: 'js' };
      if (!id.endsWith('.wgsl')) return;
      const files = new Map<string, ShaderFile>();
      const code = shaderModule(id, link(id, files));
      for (const path of files.keys()) this.addWatchFile(path);
      return { code, moduleType: 'js' };
    },
  };
}
