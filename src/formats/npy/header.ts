import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { readExactly } from '../bytes/read';

const MAX_HEADER_BYTES = 2 ** 16;

/** An axis that is longer than this is taken not to be the columns of points, where the shape allows another reading. */
export const USUAL_COLUMNS = 10;

export interface ArrayHeader {
  /** NumPy's description of the values, such as `<f4`, unless they are records. */
  readonly plain?: string;
  /** The list of a record's fields. */
  readonly structured?: string;
  readonly shape: number[];
  readonly fortranOrder: boolean;
  readonly dataStart: number;
}

export const numbersIn = (tuple = '') => (tuple.match(/\d+/g) ?? []).map(Number);

export async function readArrayHeader(source: ByteSource): Promise<ArrayHeader> {
  const prefix = viewOf(await readExactly(source, 0, 12, 'its header'));
  const [start, length] = prefix.getUint8(6) === 1 ? [10, prefix.getUint16(8, true)] : [12, prefix.getUint32(8, true)];
  const text =
    length > MAX_HEADER_BYTES ? '' : new TextDecoder().decode(await readExactly(source, start, length, 'its header'));
  const [, plain, structured] = /['"]descr['"]:\s*(?:['"]([^'"]*)['"]|\[(.*)\])/s.exec(text) ?? [];
  const shape = /['"]shape['"]:\s*\(([\d\s,L]*)\)/.exec(text);
  if (!shape || (plain ?? structured) === undefined) throw new InputError('its NumPy header is damaged');
  const fortranOrder = /['"]fortran_order['"]:\s*True/.test(text);
  return { plain, structured, shape: numbersIn(shape[1]), fortranOrder, dataStart: start + length };
}
