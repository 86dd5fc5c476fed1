import '../base/disposable';
import type { GpuOptions } from '../gpu/open';
import type { Methods } from '../ops/definition';
import { Grid } from '../tree/grid';
import { type Device, openDevice } from './device';
import { checkArguments } from './library/arguments';
import { type BoundMethods, OPERATION_METHODS, type OperationMethods } from './library/methods';
import { ENGINE_SIGNATURE, SIGNATURES, WRITER_SIGNATURE } from './library/signatures';
import { BUILDS, OTHERS } from './library/tables';
import { writerOf } from './library/writing';
import { OUTPUT_FORMATS, type OutputFormat } from './registry/formats';

type Writers = { readonly [Format in OutputFormat as `write${Capitalize<Format>}`]: ReturnType<typeof writerOf> };

/** A GPU with every loader, builder, operation and writer as a method. Dispose it after everything that it made. */
export interface Engine
  extends
    Device,
    AsyncDisposable,
    BoundMethods<typeof BUILDS>,
    BoundMethods<typeof OTHERS>,
    Omit<OperationMethods, keyof typeof BUILDS>,
    Writers {}

function bound(table: Methods, call: (method: Methods[string], parameters: unknown[]) => Promise<unknown>) {
  const entries = Object.entries(table).map(([name, method]) => [
    name,
    async (...parameters: unknown[]) => {
      checkArguments(name, SIGNATURES[name], parameters);
      return await call(method, parameters);
    },
  ]);
  return Object.fromEntries(entries);
}

/** Opens a GPU, or uses the given one. */
export async function createEngine(options?: GpuOptions): Promise<Engine> {
  checkArguments('createEngine', ENGINE_SIGNATURE, [options]);
  const device = await openDevice(options);
  const { gpu, memory } = device;
  async function build(method: Methods[string], parameters: unknown[]) {
    // The caller may dispose a grid while the method's code is still loading.
    using stack = new DisposableStack();
    const held = parameters.map((value) => (value instanceof Grid ? stack.use(value.share()) : value));
    return await memory.measure(() => gpu.confirmed(() => method(gpu, ...(held as never[]))));
  }
  const writers = OUTPUT_FORMATS.map((format) => {
    const name = `write${format[0].toUpperCase()}${format.slice(1)}`;
    const write: ReturnType<typeof writerOf> = (...parameters) => {
      checkArguments(name, WRITER_SIGNATURE, parameters);
      return writerOf(gpu, format)(...parameters);
    };
    return [name, write];
  });
  return {
    ...device,
    ...bound({ ...OPERATION_METHODS, ...BUILDS }, build),
    ...bound(OTHERS, (method, parameters) => method(gpu, ...(parameters as never[]))),
    ...Object.fromEntries(writers),
  };
}
