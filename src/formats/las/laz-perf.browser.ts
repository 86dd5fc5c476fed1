import createLazPerf from 'laz-perf/lib/web/laz-perf.js';
import wasmUrl from 'laz-perf/lib/web/laz-perf.wasm?url';
import { type LazPerf, startLazPerf } from './laz-perf';

export async function loadLazPerf(): Promise<LazPerf> {
  return startLazPerf(createLazPerf, await (await fetch(wasmUrl)).arrayBuffer());
}
