import { dequal } from 'dequal';
import type { LeafChannel, LeafValues, Rows } from '../../model/leaf-grid';
import type { Metadata } from '../../model/metadata';
import { recordedSchemas } from './recorded-schema';

/** The rows of several channels side by side. */
function sideBySide<Values extends LeafValues>(
  parts: readonly Rows<Values>[],
  widths: readonly number[],
): Rows<Values> {
  const width = widths.reduce((a, b) => a + b);
  const joined = (key: keyof Rows) => {
    const result = new (parts[0][key].constructor as new (length: number) => Values)(
      (parts[0][key].length / widths[0]) * width,
    );
    let column = 0;
    parts.forEach((part, at) => {
      const [values, own] = [part[key], widths[at]];
      for (let from = 0; from < values.length; from++)
        result[Math.floor(from / own) * width + column + (from % own)] = values[from];
      column += own;
    });
    return result;
  };
  return { values: joined('values'), rest: joined('rest') };
}

/** Undefined unless they are all of one kind. */
export function joinedComponents(channels: readonly LeafChannel[]): LeafChannel | undefined {
  const kindOf = ({ components, stored, values, exact }: LeafChannel) => [
    components,
    stored,
    values.constructor.name,
    !exact,
  ];
  if (!channels.every((channel) => dequal(kindOf(channel), kindOf(channels[0])))) return undefined;
  const widths = channels.map(({ components }) => components);
  const originals = channels.flatMap(({ exact }) => exact ?? []);
  const exact = originals.length > 0 && {
    exact: sideBySide(
      originals,
      widths.map((width) => 2 * width),
    ),
  };
  return { ...channels[0], components: channels.length * widths[0], ...sideBySide(channels, widths), ...exact };
}

/** The channels, with each that Voxleaf wrote as `name.0`, `name.1` and so on in one piece again. */
export function withComponentsJoined(channels: readonly LeafChannel[], metadata: Metadata): readonly LeafChannel[] {
  const named = new Map(channels.map((channel) => [channel.name, channel]));
  let result = channels;
  for (const { name } of recordedSchemas(metadata).filter((schema) => !named.has(schema.name))) {
    const parts: LeafChannel[] = [];
    for (let next; (next = named.get(`${name}.${parts.length}`));) parts.push(next);
    const whole = parts.length > 1 && joinedComponents(parts);
    if (whole)
      result = result.flatMap((channel) =>
        channel === parts[0] ? { ...whole, name } : parts.includes(channel) ? [] : channel,
      );
  }
  return result;
}
