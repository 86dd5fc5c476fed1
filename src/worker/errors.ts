import { InputError } from '../base/errors';
import { DeviceLostError } from '../gpu/faults';

/** The classes that the page tells apart. A clone would be a plain `Error`. */
const KINDS = { InputError, DeviceLostError, DOMException };

export interface PackedError {
  readonly kind?: keyof typeof KINDS;
  readonly name: string;
  readonly message: string;
  readonly stack?: string;
}

export function packError(thrown: unknown): PackedError {
  const { name, message, stack } = thrown instanceof Error ? thrown : new Error(String(thrown));
  const kind = (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((each) => thrown instanceof KINDS[each]);
  return { kind, name, message, stack };
}

export function unpackError({ kind, name, message, stack }: PackedError): Error {
  if (kind === 'DOMException') return new DOMException(message, name);
  return Object.assign(new (kind ? KINDS[kind] : Error)(message), { name, stack });
}
