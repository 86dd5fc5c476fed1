import { CapacityError, InputError } from './errors';

/** Parsers state only the cause. This puts the file's name before it, once. */
export function withFileName(name: string, error: unknown): unknown {
  if (!(error instanceof InputError) || error.message.startsWith(`${name}: `)) return error;
  const message = `${name}: ${error.message}`;
  return error instanceof CapacityError ? new CapacityError(message, error.excess) : new InputError(message);
}

/** A piece of a file, fit to show in a one-line message. */
export function quote(text: string): string {
  return `"${text.slice(0, 40).replace(/\p{C}/gu, '?')}${text.length > 40 ? '…' : ''}"`;
}
