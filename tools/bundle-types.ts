// Joins the declarations that tsc wrote into one file for each entry point. What they share, such as the class `Grid`,
// goes into a common file, so that a value from one entry point has the type that another asks for.
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';

const input = { index: 'dist/types/index.d.ts', viewer: 'dist/types/viewer/index.d.ts', wgsl: 'dist/types/wgsl.d.ts' };
const external = (id: string) => id.endsWith('.wgsl') || /^[@#a-z]/.test(id.replace(/^dist\//, '.'));
// It would warn of each type that the entry points use and, on purpose, do not export.
const bundle = await rollup({
  input,
  external,
  plugins: [dts()],
  treeshake: { moduleSideEffects: false },
  logLevel: 'silent',
});
await bundle.write({ dir: 'dist', entryFileNames: '[name].d.ts', chunkFileNames: 'shared.d.ts' });
