// Writes a declaration for each imported shader, so that a wrong entry point, binding or uniform field fails `tsc`.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { normalizePath } from 'vite';
import type { Binding, Shader } from '../src/gpu/shader.ts';
import { codeOf } from './wgsl-plugin.ts';
import { constantsOf, reflect } from './wgsl-reflect.ts';

const ROOT = join(import.meta.dirname, '..');
/** `rootDirs` in tsconfig.json lays this folder over the project. */
const GENERATED = join(ROOT, '.generated');

function importedShaders(): Set<string> {
  const scripts = ['src', 'bench'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => join(ROOT, folder, name)),
  );
  const importsOf = (script: string) => [...readFileSync(script, 'utf8').matchAll(/from '(.+\.wgsl)'/g)];
  return new Set(scripts.flatMap((script) => importsOf(script).map(([, path]) => join(dirname(script), path))));
}

function typeOf(binding: Binding, structs: Shader['structs']): string {
  if (binding.kind === 'storage') return 'OwnedBuffer';
  if (binding.kind !== 'uniform') return 'GPUTexture';
  return `Bound<{ ${structs[binding.struct].fields.map(({ name }) => `${name}: FieldValue`).join('; ')} }>`;
}

function declarationOf(path: string): string {
  const code = codeOf(path);
  const { entries, structs } = reflect(code);
  const gpu = normalizePath(relative(dirname(path), join(ROOT, 'src/gpu')));
  const kernels = Object.entries(entries).map(([entry, bindings]) => {
    // `Gpu.run` supplies the slice.
    const given = bindings.filter(({ name }) => name !== 'dispatchSlice');
    return `  ${entry}: { ${given.map((binding) => `${binding.name}: ${typeOf(binding, structs)}`).join('; ')} };`;
  });
  return `import type { OwnedBuffer } from '${gpu}/buffer';
import type { Bound, FieldValue, Shader } from '${gpu}/shader';
${constantsOf(code)
  .map(([name]) => `export const ${name}: number;`)
  .join('\n')}
declare const shader: Shader<{
${kernels.join('\n')}
}>;
export default shader;
`;
}

rmSync(GENERATED, { recursive: true, force: true });
for (const path of importedShaders()) {
  const target = join(GENERATED, relative(ROOT, path).replace(/\.wgsl$/, '.d.wgsl.ts'));
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, declarationOf(path));
}
