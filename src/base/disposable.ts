// Safari lacks all of these, and Node 20 the stack. The build imports this module wherever one is used.
import 'core-js/modules/es.symbol.dispose.js';
import 'core-js/modules/es.symbol.async-dispose.js';
import 'core-js/modules/es.suppressed-error.constructor.js';
import 'core-js/modules/es.disposable-stack.constructor.js';

export function dispose(resource: Disposable | null | undefined): void {
  resource?.[Symbol.dispose]();
}
