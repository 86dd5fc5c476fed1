import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import type { ColorRange } from '../../model/point-batch';
import type { PointFeed } from '../../model/point-feed';
import type { StoredRecords } from '../../model/points';
import { requireRange } from '../bytes/read';
import { attributeTable } from '../decode/attributes';
import { attributesOf, invisibleSplats, isSplatColor, requireRoles, shapeOf } from '../decode/fields';
import { SCALAR_BYTES } from '../decode/scalars';
import type { PointFile } from '../points/pipeline';
import { layoutOf, recordBlocks, recordJobs, recordsAt, sampleColumns, surplusNotices } from '../points/records';
import { declaredLayout } from '../text/declared';
import { rowJobs } from '../text/rows';
import { openCompressedSplat } from './compressed-splat';
import { asciiStart, binaryStart, hasLists, scalarColumns, type WalkedBlock, walkElement } from './elements';
import { faceElements, type PlyElement, type PlyHeader, type PlyProperty, readPlyHeader } from './header';

interface Body extends Pick<PointFile, 'jobs'>, Pick<PlyFile, 'colorRange'> {
  readonly notices?: string[];
  readonly blocks?: StoredRecords['blocks'];
}

/** What the writer needs to give points back with their own properties. */
export interface PlyFile {
  readonly format: 'ply';
  readonly properties: readonly PlyProperty[];
  /** How the file stores black and full brightness. */
  readonly colorRange?: ColorRange;
}

export const plyFileOf = ({ file }: PointFeed) => (file?.format === 'ply' ? (file as PlyFile) : undefined);

const isLast = ({ elements }: PlyHeader, element: PlyElement) =>
  elements.slice(elements.indexOf(element) + 1).every(({ count }) => count === 0);

async function asciiBody(source: ByteSource, header: PlyHeader, vertex: PlyElement): Promise<Body> {
  const fields = vertex.properties.map((property, position) => ({ ...property, position }));
  const start = await asciiStart(source, header, vertex);
  requireRange(source, start.offset, vertex.count * 5, `its ${vertex.count} points`);
  const scalars = fields.filter((field) => !field.lengthType);
  const roles = requireRoles(scalars);
  const invisible = invisibleSplats(scalars, roles);
  const layout = {
    ...(await declaredLayout(start, roles, vertex.count)),
    hiding: invisible && { ...invisible, column: invisible.column.position },
    lists: fields.filter((field) => field.lengthType).map((field) => field.position),
  };
  async function* jobs(names: readonly string[]) {
    const cursor = start.clone();
    yield* rowJobs(cursor, { ...layout, extras: attributeTable(scalars, roles).pick(names) }, vertex.count);
    if (isLast(header, vertex)) await cursor.requireEnd(`the ${vertex.count} points`);
  }
  return { jobs, colorRange: layout.colorRange };
}

function withoutLists({ bytes, records, spans }: WalkedBlock, { properties }: PlyElement, stride: number): Uint8Array {
  const sizes = properties.map(({ type, lengthType }) => (lengthType ? 0 : SCALAR_BYTES[type]));
  const packed = new Uint8Array(records * stride);
  for (let to = 0, value = 0; to < packed.length; value++) {
    for (let i = 0; i < sizes[value % sizes.length]; i++) packed[to++] = bytes[spans[2 * value] + i];
  }
  return packed;
}

async function binaryBody(source: ByteSource, header: PlyHeader, vertex: PlyElement): Promise<Body> {
  const { columns: all, stride } = scalarColumns(header, vertex);
  const columns = requireRoles(all);
  const { pick } = attributeTable(all, columns);
  const hiding = invisibleSplats(all, columns);
  const start = await binaryStart(source, header, vertex);
  const records = recordsAt(source, start, vertex.count, stride);
  if (!hasLists(vertex)) {
    const layout = await layoutOf(records, columns);
    const notices = isLast(header, vertex) ? surplusNotices(records, source.size - start) : [];
    return {
      jobs: (names) => recordJobs(records, { ...layout, hiding, extras: pick(names) }),
      blocks: header.encoding === 'binary_little_endian' ? (options) => recordBlocks(records, options) : undefined,
      colorRange: layout.colorRange,
      notices,
    };
  }

  const blocks = () => walkElement(source, header, vertex, start);
  const shape = await shapeOf(columns, async (colors) => {
    const { value } = await blocks().next();
    return value ? sampleColumns(withoutLists(value, vertex, stride), colors, value.records) : [];
  });
  async function* jobs(names: readonly string[]) {
    const layout = { ...shape, columns, hiding, extras: pick(names) };
    for await (const block of blocks()) {
      const bytes = withoutLists(block, vertex, stride);
      const task = { decoder: 'table', bytes, records: block.records, layout } as const;
      yield { task, progress: block.end / source.size };
    }
  }
  return { jobs, colorRange: shape.colorRange };
}

function vertexElement(header: PlyHeader): PlyElement {
  const vertex = header.elements.find(({ name }) => name === 'vertex');
  if (!vertex) throw new InputError('is a PLY file without a vertex element');
  return vertex;
}

export async function openPly(source: ByteSource): Promise<PointFile> {
  const header = await readPlyHeader(source);
  const vertex = vertexElement(header);
  if (vertex.properties.some(({ name }) => name === 'packed_position'))
    return openCompressedSplat(source, header, vertex);

  const scalars = vertex.properties.filter((property) => !property.lengthType);
  const roles = requireRoles(scalars);
  const format = `PLY, ${isSplatColor(roles.red) ? 'Gaussian splat' : header.encoding.replace('_', ' ').replace('_', '-')}`;
  const open = header.encoding === 'ascii' ? asciiBody : binaryBody;
  const { jobs, blocks, colorRange, notices = [] } = await open(source, header, vertex);
  const { attributes } = attributeTable(scalars, roles);
  const file: PlyFile = { format: 'ply', properties: vertex.properties, colorRange };
  return {
    info: { format, records: vertex.count, ...attributesOf(roles), attributes, notices },
    stored: { file, recordBytes: scalarColumns(header, vertex).stride, blocks },
    hasFaces: faceElements(header).length > 0,
    jobs,
  };
}
