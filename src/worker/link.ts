import { type BirpcReturn, createBirpc } from 'birpc';
import { DeviceLostError } from '../gpu/faults';
import { packError, type PackedError, unpackError } from './errors';

/** A worker, its own scope, or one end of a channel. */
export interface Port {
  postMessage(message: unknown, options: StructuredSerializeOptions): void;
  onmessage: ((event: MessageEvent) => void) | null;
}

/** The other end's functions. Each gives a promise of its answer, and has `asEvent` for a call that needs none. */
export type Link<Theirs extends object> = BirpcReturn<Theirs, object>;

/** birpc's names for a call's arguments, its result and its error. */
interface Message {
  readonly a?: unknown[];
  readonly r?: unknown;
  readonly e?: PackedError;
}

const toMove = new WeakSet<object>();

/** Marks an argument or a result to be handed over, and not copied. */
export function moved<Value extends Transferable>(value: Value): Value {
  toMove.add(value);
  return value;
}

/** birpc drops the failure of an event, for which nobody waits. What throws at once is a fault of the program's. */
function loud(act: (...args: unknown[]) => unknown) {
  return (...args: unknown[]) => {
    try {
      return act(...args);
    } catch (error) {
      if (!(error instanceof DeviceLostError)) console.error(error);
      throw error;
    }
  };
}

/** Calls and answers share the one port, so all arrive in the order that they were made. */
export function linkTo<Theirs extends object, Ours extends object>(port: Port, ours: Ours): Link<Theirs> {
  return createBirpc<Theirs, object>(ours, {
    post(message: Message) {
      const transfer = [message.r, ...(message.a ?? [])].filter((part) => toMove.delete(part as object));
      port.postMessage(message, { transfer: transfer as Transferable[] });
    },
    on: (receive) => void (port.onmessage = ({ data }) => receive(data)),
    serialize: (message: Message) => (message.e ? { ...message, e: packError(message.e) } : message),
    deserialize: (message: Message) => (message.e ? { ...message, e: unpackError(message.e) } : message),
    resolver: (_, found) => loud(found),
    timeout: -1,
    // An answer that cannot be cloned then fails its call, which would otherwise wait for ever.
    onGeneralError: (_, answered) => answered !== undefined,
  });
}
