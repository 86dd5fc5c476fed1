// Node 20 and Safari lack DisposableStack. Import this module wherever it is used.
import 'core-js/actual/disposable-stack/index.js';

export function dispose(resource: Disposable | null | undefined): void {
  resource?.[Symbol.dispose]();
}
