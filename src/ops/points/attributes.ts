import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { quote } from '../../base/naming';
import type { NumberType, PointAttribute, PointColumn } from '../../model/point-attribute';
import { valueNames } from '../../model/point-values';
import type { PointSource } from '../../model/points';
import { type PointChunk, PointCloud } from './cloud';

/** One or several numbers for each record, or a label of text. */
export type AttributeValues =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array
  | readonly string[];

interface Given {
  readonly attribute: PointAttribute;
  read(first: number, count: number): PointColumn;
}

function typeOf(name: string, values: AttributeValues): NumberType | 'text' {
  if (Array.isArray(values) && values.every((value) => typeof value === 'string')) return 'text';
  const [, kind, bits] = /^(?:Big)?(Int|Uint|Float)(\d+)/.exec(Object(values)[Symbol.toStringTag] ?? '') ?? [];
  if (!kind) throw new InputError(`The attribute ${quote(name)} must be a typed array or a list of strings.`);
  return `${kind[0].toLowerCase()}${bits}` as NumberType;
}

function partsOf(name: string, values: AttributeValues, records: number): Given[] {
  const type = typeOf(name, values);
  const components = records === 0 && values.length === 0 ? 1 : values.length / records;
  if (!Number.isInteger(components) || components < 1) {
    const counts = `${formatCount(values.length)} values, which is no multiple of the ${formatCount(records)} records`;
    throw new InputError(`The attribute ${quote(name)} has ${counts}.`);
  }
  const meaning = type.startsWith('f')
    ? ({ semantic: 'plain', reduction: 'mean' } as const)
    : ({ semantic: 'label', reduction: 'mode' } as const);
  return Array.from({ length: components }, (_, component) => ({
    attribute: { name, type, ...meaning, ...(components > 1 && { name: `${name}_${component}`, partOf: name }) },
    read(first, count) {
      const labels = new Map<string, number>();
      const column = new Float64Array(count);
      for (let i = 0; i < count; i++) {
        const value = values[(first + i) * components + component];
        if (typeof value === 'string' && !labels.has(value)) labels.set(value, labels.size);
        column[i] = typeof value === 'string' ? (labels.get(value) ?? NaN) : Number(value);
      }
      return { values: column, labels: type === 'text' ? [...labels.keys()] : undefined };
    },
  }));
}

/** @param start The number in the cloud of the source's first record. */
function withGiven(source: PointSource, given: readonly Given[], start: number): PointSource {
  const { info, stored } = source;
  return {
    info: { ...info, attributes: [...(info.attributes ?? []), ...given.map(({ attribute }) => attribute)] },
    // Its stored records lack the new attributes.
    stored: stored && { ...stored, blocks: undefined },
    async *batches({ columns: names = [], ...options } = {}) {
      const parts = names.map((name) => given.find(({ attribute }) => attribute.name === name));
      const own = names.filter((_, index) => !parts[index]);
      let first = start;
      for await (const batch of source.batches({ ...options, columns: own })) {
        const columns = names.flatMap(
          (name, at) => parts[at]?.read(first, batch.records) ?? batch.columns?.[own.indexOf(name)] ?? [],
        );
        yield { ...batch, columns };
        first += batch.records;
      }
    },
  };
}

/** The cloud with further attributes, given for every record in order. The arrays are read, never changed, when needed. */
export function withAttributes(cloud: PointCloud, attributes: Readonly<Record<string, AttributeValues>>): PointCloud {
  const known = valueNames(cloud.sources);
  const given = Object.entries(attributes).flatMap(([name, values]) => partsOf(name, values, cloud.records));
  const names = [...Object.keys(attributes), ...given.map(({ attribute }) => attribute.name)];
  const taken = names.find((name) => known.includes(name));
  if (taken !== undefined) throw new InputError(`The points already have an attribute ${quote(taken)}.`);
  const isOf = (source: PointSource, { info }: PointChunk) => info === source.info;
  const origins = cloud.origins.map((source) =>
    withGiven(source, given, cloud.chunks.find((chunk) => isOf(source, chunk))?.firstRecord ?? 0),
  );
  const extended = (part: PointCloud, withHidden?: PointCloud) => {
    const chunks = part.chunks.map((chunk) => {
      const source = origins[cloud.origins.findIndex((origin) => isOf(origin, chunk))];
      return { ...chunk, info: source.info, origin: chunk.origin && { ...chunk.origin, source } };
    });
    return new PointCloud({
      chunks,
      skipped: part.skipped,
      sources: origins.map(({ info }) => info),
      origins,
      withHidden,
    });
  };
  using withHidden = cloud.withHidden && extended(cloud.withHidden);
  return extended(cloud, withHidden);
}
