import type { OwnedBuffer } from './buffer.ts';

export interface StructField {
  readonly name: string;
  readonly offset: number;
  readonly scalar: 'f32' | 'i32' | 'u32';
  /** Bytes between the rows of an array or matrix. */
  readonly stride: number;
}

export interface StructLayout {
  readonly size: number;
  readonly fields: readonly StructField[];
}

export type Binding = { readonly name: string; readonly binding: number; readonly part?: number } & (
  | { readonly kind: 'uniform'; readonly struct: string }
  | { readonly kind: 'storage'; readonly writable: boolean }
  | { readonly kind: 'texture' | 'storageTexture'; readonly format: string }
);

/** What a kernel's `var` declarations are bound to, by name. A uniform takes a plain object with its struct's fields. */
export type Resources = Readonly<Record<string, OwnedBuffer | GPUTexture | StructValue>>;

/** What each entry point of a shader must be bound to. */
export type KernelTable = Readonly<Record<string, object>>;

/** What importing a `.wgsl` file gives. Its type is generated from the WGSL, by tools/wgsl-types.ts. */
export interface Shader<Kernels extends KernelTable = KernelTable> {
  /** For the compiler alone. */
  readonly kernels?: Kernels;
  readonly name: string;
  /** Assembled each time that it is read. */
  readonly code: string;
  /** The resources that each compute entry point uses. */
  readonly entries: Readonly<Record<string, readonly Binding[]>>;
  /** The entry points that use each `override`. */
  readonly overrides: Readonly<Record<string, readonly string[]>>;
  readonly structs: Readonly<Record<string, StructLayout>>;
}

/** One `.wgsl` file: its text, cut at each `#include`. Shaders share the files that they include. */
export type ShaderFile = readonly (string | { readonly file: ShaderFile; readonly as: string })[];

/**
 * Expands each include once. `#include "path" as name` also turns each `$` of the file into `name`, which lets one
 * kernel bind several trees: Firefox has no storage pointers as parameters.
 */
function expand(file: ShaderFile, prefix: string, seen: Map<ShaderFile, string[]>): string {
  const prefixes = seen.get(file) ?? [];
  if (prefixes.includes(prefix)) return '';
  seen.set(file, [...prefixes, prefix]);
  const named = (text: string) => text.replaceAll('$', prefix);
  return file
    .map((part) => (typeof part === 'string' ? named(part) : expand(part.file, named(part.as), seen)))
    .join('');
}

/** Kernels bind by name, so resources are declared without numbers and get them here. */
function numberBindings(code: string): string {
  let next = 0;
  return code.replace(/^var(?:<(?:storage|uniform)| \w+: (?:texture|sampler))/gm, (declaration) => {
    return `@group(0) @binding(${next++}) ${declaration}`;
  });
}

/** The build reflects this code and the GPU compiles it, so the two agree on every binding. */
export function assemble(file: ShaderFile): string {
  return numberBindings(expand(file, '', new Map()));
}

/** A scalar, a vector (or a flat `mat4x4f`), or an array of vectors. */
export type FieldValue = number | boolean | readonly number[] | readonly (readonly number[])[];
export type StructValue = { readonly [field: string]: FieldValue };

export interface WordViews {
  readonly f32: Float32Array;
  readonly i32: Int32Array;
  readonly u32: Uint32Array;
}

export function wordViews(buffer: ArrayBufferLike): WordViews {
  return { f32: new Float32Array(buffer), i32: new Int32Array(buffer), u32: new Uint32Array(buffer) };
}

export function writeStruct(layout: StructLayout, value: StructValue, views: WordViews, byteOffset: number): void {
  for (const { name, offset, scalar, stride } of layout.fields) {
    const field = value[name];
    if (field === undefined) throw new Error(`No value for the uniform field ${name}`);
    const words = views[scalar];
    const start = (byteOffset + offset) / 4;
    if (typeof field !== 'object') {
      words[start] = Number(field);
      continue;
    }
    for (let index = 0; index < field.length; index++) {
      const item = field[index];
      if (typeof item === 'number') words[start + index] = item;
      else for (let lane = 0; lane < item.length; lane++) words[start + (index * stride) / 4 + lane] = item[lane];
    }
  }
}

/** The words of an array of structs. */
export function packedStructs(layout: StructLayout, values: readonly StructValue[]): Uint32Array {
  const words = wordViews(new ArrayBuffer(values.length * layout.size));
  values.forEach((value, index) => writeStruct(layout, value, words, index * layout.size));
  return words.u32;
}

/** These resources, and any others, since one object often serves several kernels. */
export type Bound<Needed> = Needed & Readonly<Record<string, unknown>>;

/** What an entry point needs besides the resources that a helper supplies. */
export type BoundBesides<Needed, Supplied extends string> = NoInfer<Bound<Omit<Needed, Supplied>>>;

export type EntryOf<Of extends Shader> = keyof NonNullable<Of['kernels']> & string;
