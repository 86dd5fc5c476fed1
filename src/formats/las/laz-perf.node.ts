import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import createLazPerf from 'laz-perf/lib/node/laz-perf.js';
import { type LazPerf, startLazPerf } from './laz-perf';

const CRASH_EVENTS = ['uncaughtException', 'unhandledRejection'];

/** Emscripten adds handlers that rethrow, which would overrule those of a program that embeds us. */
function createWithoutHandlers(options: object) {
  const events: NodeJS.EventEmitter = process;
  const before = new Set(CRASH_EVENTS.flatMap((event) => events.listeners(event)));
  const loading = createLazPerf(options);
  for (const event of CRASH_EVENTS) {
    for (const listener of events.listeners(event))
      if (!before.has(listener)) events.off(event, listener as () => void);
  }
  return loading;
}

export async function loadLazPerf(): Promise<LazPerf> {
  const path = createRequire(import.meta.url).resolve('laz-perf/lib/node/laz-perf.wasm');
  return startLazPerf(createWithoutHandlers, await readFile(path));
}
