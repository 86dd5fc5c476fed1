import type * as Reflect from 'wgsl_reflect';
// @ts-expect-error The package's main entry does not load as a module under Node, and this one has no types.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import type { Binding, StructField, Shader, StructLayout } from '../src/gpu/shader';

function fieldOf({ name, type, offset }: Reflect.MemberInfo): StructField {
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

export function reflect(code: string): Pick<Shader, 'entries' | 'structs'> {
  const reflection: Reflect.WgslReflect = new WgslReflect(code);
  const entries = reflection.entry.compute.map((entry) => [entry.name, entry.resources.map(bindingOf)]);
  return {
    entries: Object.fromEntries(entries),
    structs: Object.fromEntries(reflection.structs.map((struct) => [struct.name, layoutOf(struct)])),
  };
}

/** The `const` declarations that are plain numbers, as names and the literals that TypeScript reads. */
export function constantsOf(code: string): [name: string, value: string][] {
  return [...code.matchAll(/^const ([A-Z][A-Z\d_]*) = (0x[\da-f]+|-?[\d.]+(?:e-?\d+)?)[uif]?;/gm)].map(
    ([, name, value]) => [name, value],
  );
}
