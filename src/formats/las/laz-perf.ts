import type { LazPerf as Decoders } from 'laz-perf/lib/laz-perf';
import { byteText } from '../bytes/read';

type ChunkDecoder = InstanceType<Decoders['ChunkDecoder']>;
type Pointers = (...pointers: number[]) => void;

/** The module, with the parts of Emscripten's runtime that we use. */
export interface LazPerf extends Pick<Decoders, 'ChunkDecoder'> {
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
  /** Decodes `count` records, one after another from `output` on. */
  getPoints(decoder: ChunkDecoder, output: number, recordBytes: number, count: number): void;
}

/**
 * laz-perf gives one point a call, and the JavaScript that Embind puts around a call takes a fifth of the time. So this
 * notes the function that the module registers as `ChunkDecoder.getPoint`, and calls it directly.
 */
export async function startLazPerf(
  create: (options: object) => Promise<Omit<LazPerf, 'getPoints'>>,
  wasm: BufferSource,
): Promise<LazPerf> {
  const compiled = await WebAssembly.compile(wasm);
  const methods: { name: number; invoker: number; context: number }[] = [];
  let instance!: WebAssembly.Instance;
  const module = await new Promise<Omit<LazPerf, 'getPoints'>>((resolve, reject) => {
    function instantiateWasm(imports: { env: Record<string, Pointers> }, done: (made: typeof instance) => void) {
      const register = imports.env._embind_register_class_function;
      imports.env._embind_register_class_function = (...pointers) => {
        methods.push({ name: pointers[1], invoker: pointers[5], context: pointers[6] });
        register(...pointers);
      };
      WebAssembly.instantiate(compiled, imports)
        .then((made) => done((instance = made)))
        .catch(reject);
      return {};
    }
    // A damaged file is reported by an error, so the module's own log stays off the terminal.
    create({ instantiateWasm, print() {}, printErr() {} }).then(resolve, reject);
  });

  // The class `LASZip` registers a method of that name before `ChunkDecoder` does.
  const [, { invoker, context }] = methods.filter(
    ({ name }) => byteText(module.HEAPU8.subarray(name, name + 9)) === 'getPoint\0',
  );
  const getPoint: Pointers = (instance.exports.__indirect_function_table as WebAssembly.Table).get(invoker);
  return Object.assign(module, {
    getPoints(decoder: ChunkDecoder, output: number, recordBytes: number, count: number) {
      const { ptr } = (decoder as ChunkDecoder & { $$: { ptr: number } }).$$;
      for (let i = 0; i < count; i++) getPoint(context, ptr, output + i * recordBytes);
    },
  });
}
