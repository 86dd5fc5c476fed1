/**
 * A value, told by what it shares with an earlier one that both ends have. A number names the earlier array's item, and
 * `same` the earlier value itself.
 */
export type Delta =
  | 'same'
  | number
  | { readonly whole: unknown }
  | { readonly items: readonly Delta[] }
  | { readonly fields: Readonly<Record<string, Delta>> };

type Fields = Readonly<Record<string, unknown>>;

function isPlain(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function mapFields<From, To>(fields: Readonly<Record<string, From>>, map: (value: From, name: string) => To) {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, map(value, name)]));
}

function deltaOf(value: unknown, earlier: unknown): Delta {
  if (Object.is(value, earlier)) return 'same';
  if (Array.isArray(value) && Array.isArray(earlier)) {
    const places = new Map(earlier.map((item, index) => [item, index]));
    const placeOf = (item: unknown) => (typeof item === 'object' ? places.get(item) : undefined);
    return { items: value.map((item, index) => placeOf(item) ?? deltaOf(item, earlier[index])) };
  }
  if (!isPlain(value) || !isPlain(earlier)) return { whole: value };
  return { fields: mapFields(value, (field, name) => deltaOf(field, earlier[name])) };
}

function applied(delta: Exclude<Delta, number>, earlier: unknown): unknown {
  if (delta === 'same') return earlier;
  if ('whole' in delta) return delta.whole;
  const before = earlier as Readonly<Record<string | number, unknown>>;
  const part = (of: Delta, at: string | number) => (typeof of === 'number' ? before[of] : applied(of, before[at]));
  return 'items' in delta ? delta.items.map(part) : mapFields(delta.fields, part);
}

/**
 * One end of a series of values that never change in place. Only what is new crosses, and what a value shares with the
 * one before it is shared at the other end too, where caches go by identity. Every delta must arrive, in order.
 */
export class Series<Value> {
  private last?: Value;

  write(value: Value): Delta {
    const delta = deltaOf(value, this.last);
    this.last = value;
    return delta;
  }

  read(delta: Delta): Value {
    return (this.last = applied(delta as Exclude<Delta, number>, this.last) as Value);
  }
}
