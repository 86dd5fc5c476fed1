import createLazPerf from 'laz-perf/lib/node/laz-perf.js';
import { QUIET, type LazPerf } from './laz-perf';

const CRASH_EVENTS = ['uncaughtException', 'unhandledRejection'];

/** Emscripten adds handlers that rethrow, which would overrule those of a program that embeds us. */
export function loadLazPerf(): Promise<LazPerf> {
  const events: NodeJS.EventEmitter = process;
  const before = new Set(CRASH_EVENTS.flatMap((event) => events.listeners(event)));
  const loading = createLazPerf({ ...QUIET });
  for (const event of CRASH_EVENTS) {
    for (const listener of events.listeners(event))
      if (!before.has(listener)) events.off(event, listener as () => void);
  }
  return loading;
}
