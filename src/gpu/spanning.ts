import { CapacityError } from '../base/errors';
import { OwnedBuffer } from './buffer';
import type { Binding, Resources, Shader } from './shader';

/** An array of a kernel that lies in several buffers. */
export interface SpanningArray {
  readonly name: string;
  readonly parts: number;
  readonly partBytes: number;
}

/** Above those that `assemble` gives. */
const FIRST_ADDED_BINDING = 500;

/** WGSL has no name for what a compare-exchange gives. */
const EXCHANGED = ['u32', 'i32'].map((type) => `struct Exchanged_${type} { old_value: ${type}, exchanged: bool }\n`);

/** The position of the first of these characters that lies outside brackets. */
function find(code: string, from: number, wanted: string): number {
  let at = from;
  for (let depth = 0; at < code.length && (depth > 0 || !wanted.includes(code[at])); at++) {
    depth += Number('(['.includes(code[at])) - Number(')]'.includes(code[at]));
  }
  return at;
}

/** Turns each `name[i]` into a call. WGSL cannot choose between references, so loads, stores and atomics differ. */
function withCalls(code: string, name: string, used: Set<string>): string {
  const found = new RegExp(`(?:\\b(atomic\\w+)\\(&|(?<![\\w.]))${name}\\[`).exec(code);
  if (!found) return code;
  const [before, atomic] = [code.slice(0, found.index), found[1]];
  const close = find(code, found.index + found[0].length, ']');
  const index = `u32(${withCalls(code.slice(found.index + found[0].length, close), name, used)})`;
  const after = code.slice(close + 1);
  const call = (access: string) => (used.add(access), `${before}${name}_${access}(${index}`);
  if (atomic) return call(atomic) + withCalls(after, name, used);
  const assignment = /^ ([-+*|&^]?)= /.exec(after);
  if (!assignment) return `${call('load')})${withCalls(after, name, used)}`;
  const end = find(after, 0, ';');
  const value = withCalls(after.slice(assignment[0].length, end), name, used);
  const operator = assignment[1] && (used.add('load'), `${name}_load(${index}) ${assignment[1]} `);
  return `${call('store')}, ${operator}(${value}))${withCalls(after.slice(end), name, used)}`;
}

/** What a function of `withCalls` takes besides the index, what it gives, and what it does with its element. */
function accessOf(access: string, type: string): [parameters: string, result: string, body: (at: string) => string] {
  const value = `, value: ${type}`;
  switch (access) {
    case 'load':
      return ['', type, (at) => `return ${at};`];
    case 'store':
      return [value, '', (at) => `${at} = value; return;`];
    case 'atomicLoad':
      return ['', type, (at) => `return atomicLoad(&${at});`];
    case 'atomicStore':
      return [value, '', (at) => `atomicStore(&${at}, value); return;`];
    case 'atomicCompareExchangeWeak': {
      const taken = `return Exchanged_${type}(result.old_value, result.exchanged);`;
      const body = (at: string) => `let result = ${access}(&${at}, expected, value); ${taken}`;
      return [`, expected: ${type}${value}`, `Exchanged_${type}`, body];
    }
    default:
      return [value, type, (at) => `return ${access}(&${at}, value);`];
  }
}

function declarationOf(code: string, name: string) {
  const declaration = new RegExp(`(var<storage, \\w+>) ${name}: (array<(?:atomic<)?(\\w+)>+);`);
  const [, variable, array, type] = declaration.exec(code) ?? [];
  const plain = /^(?:[fiu]32|vec([24])[fiu])$/.exec(new RegExp(`alias ${type} = (\\w+);`).exec(code)?.[1] ?? type);
  // A local of that name would be rewritten too.
  const isHidden = new RegExp(`\\b(let|var) ${name}\\b|\\bfn [^{]*\\b${name}:`).test(code);
  if (!plain || isHidden) throw new Error(`${name} cannot span several buffers`);
  return { variable, array, type, lanes: Number(plain[1] ?? 1) };
}

function spanned(code: string, { name, parts, partBytes }: SpanningArray, firstBinding: number): string {
  const { variable, array, type, lanes } = declarationOf(code, name);
  const length = partBytes / 4 / lanes;
  const names = Array.from({ length: parts }, (_, part) => (part === 0 ? name : `${name}_${part}`));
  const used = new Set<string>();
  const lines = [withCalls(code, name, used)];
  names
    .slice(1)
    .forEach((part, at) => lines.push(`@group(0) @binding(${firstBinding + at}) ${variable} ${part}: ${array};`));
  for (const access of used) {
    const [parameters, result, body] = accessOf(access, type);
    const cases = names.map((part, at) => body(`${part}[index - ${at * length}u]`));
    const early = cases.slice(0, -1).map((taken, at) => `if (index < ${(at + 1) * length}u) { ${taken} }`);
    lines.push(
      `fn ${name}_${access}(index: u32${parameters})${result && ` -> ${result}`} {`,
      ...early,
      `${cases.at(-1)} }`,
    );
  }
  return lines.join('\n');
}

/** The shader with a binding for each part of these arrays. Its code indexes them as it would one buffer. */
export function spanningShader(shader: Shader, entry: string, arrays: readonly SpanningArray[]): Shader {
  let code = shader.code + EXCHANGED.join('');
  const added: Binding[] = [];
  for (const array of arrays) {
    const first = shader.entries[entry].filter(({ name }) => name === array.name)[0];
    code = spanned(code, array, FIRST_ADDED_BINDING + added.length);
    for (let part = 1; part < array.parts; part++)
      added.push({ ...first, part, binding: FIRST_ADDED_BINDING + added.length });
  }
  return { ...shader, code, entries: { [entry]: [...shader.entries[entry], ...added] } };
}

/** Chooses the form of a shader that suits the buffers of a dispatch, so that no kernel is written twice. */
export class SpanningShaders {
  private readonly made = new Map<Shader, Map<string, Shader>>();

  constructor(private readonly device: GPUDevice) {}

  suiting(shader: Shader, entry: string, resources: Resources): Shader {
    const buffers = shader.entries[entry].filter(({ kind }) => kind === 'storage');
    const arrays = buffers.flatMap(({ name }) => {
      const overflow = resources[name] instanceof OwnedBuffer && resources[name].overflow;
      return overflow ? [{ name, parts: overflow.parts.length + 1, partBytes: overflow.partBytes }] : [];
    });
    if (arrays.length === 0) return shader;
    this.checkCount(
      arrays.reduce((count, { parts }) => count + parts - 1, buffers.length),
      arrays,
    );
    const [key, forms] = [entry + JSON.stringify(arrays), this.made.get(shader) ?? new Map<string, Shader>()];
    const form = forms.get(key) ?? spanningShader(shader, entry, arrays);
    this.made.set(shader, forms.set(key, form));
    return form;
  }

  private checkCount(count: number, arrays: readonly SpanningArray[]): void {
    const limit = this.device.limits.maxStorageBuffersPerShaderStage;
    if (count <= limit) return;
    const message = `With channels this large, this needs ${count} GPU buffers at once, and this GPU allows ${limit}.`;
    throw new CapacityError(message, Math.max(...arrays.map(({ parts }) => parts)));
  }
}
