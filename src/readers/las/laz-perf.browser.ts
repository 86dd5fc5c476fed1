import createLazPerf from 'laz-perf/lib/web/laz-perf.js';
import wasmUrl from 'laz-perf/lib/web/laz-perf.wasm?url';
import { QUIET, type LazPerf } from './laz-perf';

export async function loadLazPerf(): Promise<LazPerf> {
  return createLazPerf({ ...QUIET, wasmBinary: await (await fetch(wasmUrl)).arrayBuffer() });
}
