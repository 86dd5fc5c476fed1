import createLazPerf from 'laz-perf/lib/web/laz-perf.js';
import wasmUrl from 'laz-perf/lib/web/laz-perf.wasm?url';
import { startLazPerf, type LazPerf } from './laz-perf';

export async function loadLazPerf(): Promise<LazPerf> {
  return startLazPerf(createLazPerf, await (await fetch(wasmUrl)).arrayBuffer());
}
