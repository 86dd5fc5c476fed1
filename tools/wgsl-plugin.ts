import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Plugin } from 'vite';
import type * as Reflect from 'wgsl_reflect';
// @ts-expect-error The package's main entry does not load as a module under Node, and this one has no types.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Binding, Field, Shader, StructLayout } from '../src/gpu/shader';

const SHADERS = join(import.meta.dirname, '../shaders');

/**
 * Expands `#include "path"` (relative to shaders/) once a file. `#include "path" as name` also turns each `$` of the
 * file into `name`, which lets one kernel bind several trees: Firefox has no storage pointers as parameters.
 */
function expand(path: string, prefix: string, seen: Map<string, string>): string {
  const key = `${path} ${prefix}`;
  if (seen.has(key)) return '';
  seen.set(key, path);
  return readFileSync(path, 'utf8')
    .replace(/\/\/.*$/gm, '')
    .replaceAll('$', prefix)
    .replace(/^#include "(.+)"(?: as (\w+))?\s*$/gm, (_, name: string, as = '') =>
      expand(join(SHADERS, name), as, seen),
    );
}

/** Kernels bind by name, so resources are declared without numbers and get them here. */
function numberBindings(code: string): string {
  let next = 0;
  return code.replace(/^var(?:<(?:storage|uniform)| \w+: (?:texture|sampler))/gm, (declaration) => {
    return `@group(0) @binding(${next++}) ${declaration}`;
  });
}

/** WGSL zeroes a local `var` each time it is declared, but Dawn on SwiftShader does so only once in a loop. */
function initialiseLocals(code: string): string {
  return code.replace(/^( +var \w+): ([^=;]+);/gm, '$1 = $2();');
}

function fieldOf({ name, type, offset }: Reflect.MemberInfo): Field {
  const array = type.isArray ? (type as Reflect.ArrayInfo) : undefined;
  const element = (array?.format ?? type).getTypeName();
  const scalar = /f32|f$/.test(element) ? 'f32' : /i32|i$/.test(element) ? 'i32' : 'u32';
  return { name, offset, scalar, stride: array?.stride ?? 16 };
}

function layoutOf(struct: Reflect.StructInfo): StructLayout {
  return { size: struct.size, fields: struct.members.map(fieldOf) };
}

function bindingOf({ name, binding, type, access, resourceType }: Reflect.VariableInfo): Binding {
  const kind = (['uniform', 'storage', 'immediate', 'texture', 'sampler', 'storageTexture'] as const)[resourceType];
  if (kind === 'uniform') return { name, binding, kind, struct: type.name };
  if (kind === 'storage') return { name, binding, kind, writable: access === 'read_write' };
  if (kind === 'sampler' || kind === 'immediate') throw new Error(`${name}: kernels cannot bind a ${kind}`);
  return { name, binding, kind, format: (type as Reflect.TemplateInfo).format?.name ?? 'f32' };
}

function compile(path: string, seen: Map<string, string>): Shader {
  const code = numberBindings(initialiseLocals(expand(path, '', seen))).replace(/^\s+/gm, '');
  const reflection: Reflect.WgslReflect = new WgslReflect(code);
  const entries = reflection.entry.compute.map((entry) => [entry.name, entry.resources.map(bindingOf)]);
  return {
    name: basename(path, '.wgsl'),
    code,
    entries: Object.fromEntries(entries),
    structs: Object.fromEntries(reflection.structs.map((struct) => [struct.name, layoutOf(struct)])),
  };
}

/** Imports a `.wgsl` file as a `Shader`, so that bindings and struct layouts are declared once, in WGSL. */
export function wgsl(): Plugin {
  return {
    name: 'wgsl',
    load(id) {
      if (!id.endsWith('.wgsl')) return;
      const seen = new Map<string, string>();
      const shader = compile(id, seen);
      for (const path of seen.values()) this.addWatchFile(path);
      return { code: `export default ${JSON.stringify(shader)};`, moduleType: 'js' };
    },
  };
}
