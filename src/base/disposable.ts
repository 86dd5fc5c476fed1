// Safari lacks all of these, and Node 20 the stack. The build imports this module wherever one is used.
import 'core-js/actual/symbol/dispose.js';
import 'core-js/actual/symbol/async-dispose.js';
import 'core-js/actual/disposable-stack/index.js';

export function dispose(resource: Disposable | null | undefined): void {
  resource?.[Symbol.dispose]();
}
