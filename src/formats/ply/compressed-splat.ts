import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { BatchBuilder } from '../../model/point-batch';
import type { PointBatch } from '../../model/points';
import { attributeTable } from '../decode/attributes';
import { byRole, LEAST_OPACITY, requireRoles } from '../decode/fields';
import { type Column, readColumn } from '../decode/scalars';
import type { PointFile } from '../points/pipeline';
import { recordsAt, runsOf, sampleColumns } from '../points/records';
import { binaryStart, hasLists, scalarColumns } from './elements';
import type { PlyElement, PlyHeader } from './header';

/** SuperSplat quantises each run of this many splats within bounds of its own. */
const CHUNK_SPLATS = 256;
const JOB_SPLATS = 1024 * CHUNK_SPLATS;

const SHAPE = { storage: { format: 'f64' }, hasAttributes: true, colorRange: [0, 1] } as const;

/** Where each value lies in `packed_position` or `packed_color`, and the suffix of its bounds in the chunk element. */
const PACKING = [
  { role: 'x', suffix: 'x', word: 'position', shift: 21, max: 2047 },
  { role: 'y', suffix: 'y', word: 'position', shift: 11, max: 1023 },
  { role: 'z', suffix: 'z', word: 'position', shift: 0, max: 2047 },
  { role: 'red', suffix: 'r', word: 'color', shift: 24, max: 255 },
  { role: 'green', suffix: 'g', word: 'color', shift: 16, max: 255 },
  { role: 'blue', suffix: 'b', word: 'color', shift: 8, max: 255 },
] as const;

/** The lowest byte of `packed_color`. */
const FULL_OPACITY = 255;
const FIELDS = [...PACKING.map(({ role }) => role), 'opacity' as const].map((name) => ({ name, type: 'f32' as const }));
const TABLE = attributeTable(FIELDS, requireRoles(FIELDS));

export interface CompressedSplatTask {
  readonly extras: readonly (typeof FIELDS)[number][];
  readonly decoder: 'compressed-splat';
  readonly bytes: Uint8Array;
  readonly records: number;
  readonly words: Record<'position' | 'color', Column>;
  /** For each entry of `PACKING`, the least and greatest value in each chunk. Early files have none for colour. */
  readonly bounds: readonly { readonly min: number[]; readonly max: number[] }[];
}

export function decodeCompressedSplat({ bytes, records, words, bounds, extras }: CompressedSplatTask): PointBatch {
  const builder = new BatchBuilder({ ...SHAPE, extras }, byRole(PACKING), records);
  const opacities = new Float64Array(CHUNK_SPLATS);
  for (const { first, count } of runsOf(records, CHUNK_SPLATS)) {
    PACKING.forEach(({ role, word, shift, max }, index) => {
      const values = builder.strip[role];
      const low = bounds[index].min[first / CHUNK_SPLATS] ?? 0;
      const high = bounds[index].max[first / CHUNK_SPLATS] ?? 1;
      readColumn(viewOf(bytes), words[word], first, count, values);
      for (let i = 0; i < count; i++) values[i] = low + (((values[i] >>> shift) & max) / max) * (high - low);
    });
    readColumn(viewOf(bytes), words.color, first, count, opacities);
    for (let i = 0; i < count; i++) {
      opacities[i] = (opacities[i] & FULL_OPACITY) / FULL_OPACITY;
      if (opacities[i] < LEAST_OPACITY) builder.hide(i);
    }
    extras.forEach(({ name }, index) =>
      builder.extras[index].strip.set(name === 'opacity' ? opacities : builder.strip[name]),
    );
    builder.flush(count);
  }
  return builder.finish();
}

export async function openCompressedSplat(
  source: ByteSource,
  header: PlyHeader,
  vertex: PlyElement,
): Promise<PointFile> {
  const damaged = () => new InputError('is a compressed splat whose chunk or vertex element is incomplete');
  const chunk = header.elements.find(({ name }) => name === 'chunk');
  if (!chunk || chunk.count * CHUNK_SPLATS < vertex.count || header.encoding === 'ascii') throw damaged();
  const [chunks, splats] = await Promise.all(
    [chunk, vertex].map(async (element) => {
      if (hasLists(element)) throw damaged();
      const { columns, stride } = scalarColumns(header, element);
      const records = recordsAt(source, await binaryStart(source, header, element), element.count, stride);
      return { records, named: (name: string) => columns.filter((column) => column.name === name) };
    }),
  );
  const [position] = splats.named('packed_position');
  const [color] = splats.named('packed_color');
  const bounded = ['x', 'y', 'z'].every((axis) => chunks.named(`min_${axis}`)[0] && chunks.named(`max_${axis}`)[0]);
  if (!position || !color || !bounded) throw damaged();

  async function taskFor(first: number, records: number, names: readonly string[]): Promise<CompressedSplatTask> {
    const count = Math.ceil(records / CHUNK_SPLATS);
    const table = await chunks.records.read(first / CHUNK_SPLATS, count);
    const values = (name: string) => sampleColumns(table, chunks.named(name), count);
    const bounds = PACKING.map(({ suffix }) => ({ min: values(`min_${suffix}`), max: values(`max_${suffix}`) }));
    const bytes = await splats.records.read(first, records);
    return {
      decoder: 'compressed-splat',
      bytes,
      records,
      words: { position, color },
      bounds,
      extras: TABLE.pick(names),
    };
  }
  const attributes = { hasColor: true, hasIntensity: false, hasClassification: false, attributes: TABLE.attributes };
  return {
    info: { format: 'PLY, compressed Gaussian splat', records: vertex.count, ...attributes, notices: [] },
    *jobs(names) {
      for (const { first, count, progress } of runsOf(vertex.count, JOB_SPLATS))
        yield { task: taskFor(first, count, names), progress };
    },
  };
}
