// The bare engine lacks the web's classes. These are the ones that modules name as they load.
for (const name of ['Blob', 'TextDecoder', 'TextEncoder', 'TransformStream', 'URL']) globalThis[name] = function () {};
Object.assign(globalThis, { self: globalThis, navigator: {}, crypto: { randomUUID: () => 'id' } });

const before = typeof Symbol.dispose;
const { Evaluator, parseStep } = await import(globalThis.arguments[0]);
let isDisposed = false;
const stack = new DisposableStack();
stack.use({ [Symbol.dispose]: () => (isDisposed = true) });
stack[Symbol.dispose]();
const { op, params } = parseStep('pad:-1,2');
print(
  JSON.stringify({
    before,
    symbols: [typeof Symbol.dispose, typeof Symbol.asyncDispose],
    method: typeof Evaluator.prototype[Symbol.asyncDispose],
    isDisposed,
    step: { op, params },
  }),
);
