import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { checkMeshSize } from '../../model/mesh';
import { checkFaceSize, cutPolygon } from '../../model/polygon';
import { readColumn, SCALAR_BYTES } from '../decode/scalars';
import { Triples } from '../mesh/triples';
import { PLAIN, RowScanner } from '../text/scanner';
import { asciiStart, binaryStart, walkElement } from './elements';
import { faceElements, type PlyHeader, readPlyHeader } from './header';

type Faces = ReturnType<typeof faceElements>[number];

/** Collects the triangles of polygons and strips. */
class Triangles {
  readonly #triples = new Triples(Uint32Array, 'triangles');
  readonly #add = (a: number, b: number, c: number) => this.#triples.push(a, b, c);
  /** The vertex numbers of the current polygon or strip. */
  #list = new Float64Array(16);

  constructor(private readonly positions: Float64Array) {}

  listOf(length: number): Float64Array {
    if (length > this.#list.length) {
      checkMeshSize(length - 2, 'triangles');
      this.#list = new Float64Array(length);
    }
    return this.#list;
  }

  addList(length: number, { element }: Faces): void {
    const list = this.#list;
    const isStrip = element.name !== 'face';
    const vertices = this.positions.length / 3;
    for (let i = 0; i < length; i++) {
      if ((list[i] >>> 0 === list[i] && list[i] < vertices) || (isStrip && list[i] === -1)) continue;
      throw new InputError(`a face uses vertex ${list[i]}, but there are ${vertices} vertices`);
    }
    if (isStrip) return this.#addStrips(length);
    checkFaceSize(length);
    cutPolygon(this.positions, list, length, this.#add);
  }

  /** -1 starts a new strip, and a repeated vertex joins two. */
  #addStrips(length: number): void {
    const list = this.#list;
    for (let i = 0, start = 0; i < length; i++) {
      if (list[i] === -1) start = i + 1;
      if (i - start < 2 || list[i] === list[i - 1] || list[i] === list[i - 2] || list[i - 1] === list[i - 2]) continue;
      const odd = (i - start) & 1;
      this.#add(list[i - 2 + odd], list[i - 1 - odd], list[i]);
    }
  }

  indices(): Uint32Array {
    return this.#triples.toArray();
  }
}

async function readBinary(
  source: ByteSource,
  header: PlyHeader,
  faces: Faces,
  triangles: Triangles,
  signal?: AbortSignal,
) {
  const { element, indices } = faces;
  const position = element.properties.indexOf(indices);
  const bigEndian = header.encoding === 'binary_big_endian';
  const items = { type: indices.type, offset: 0, stride: SCALAR_BYTES[indices.type], bigEndian };
  const start = await binaryStart(source, header, element);
  for await (const { bytes, records, spans } of walkElement(source, header, element, start)) {
    signal?.throwIfAborted();
    const view = viewOf(bytes);
    for (let record = 0; record < records; record++) {
      const span = 2 * (record * element.properties.length + position);
      const length = spans[span + 1];
      items.offset = spans[span];
      readColumn(view, items, 0, length, triangles.listOf(length));
      triangles.addList(length, faces);
    }
  }
}

async function readAscii(
  source: ByteSource,
  header: PlyHeader,
  faces: Faces,
  triangles: Triangles,
  signal?: AbortSignal,
) {
  const { element, indices } = faces;
  const properties = element.properties.slice(0, element.properties.indexOf(indices) + 1);
  const cursor = await asciiStart(source, header, element);
  for await (const { bytes, firstLine } of cursor.blocks(element.count, 'its faces')) {
    signal?.throwIfAborted();
    const scanner = new RowScanner(bytes, PLAIN, firstLine);
    const read = (count: number) => {
      let whole = Number.isInteger(count) && count >= 0 && count < bytes.length;
      const list = triangles.listOf(whole ? count : 0);
      for (let i = 0; whole && i < count; i++) whole = scanner.hasField() && scanner.number(list, i);
      if (!whole) throw new InputError(`line ${scanner.line} is not a whole face: ${quote(scanner.lineText())}`);
      return list;
    };
    while (scanner.nextRow()) {
      let length = 0;
      for (const { lengthType } of properties) read((length = lengthType ? read(1)[0] : 1));
      triangles.addList(length, faces);
    }
  }
}

/** Three vertex numbers a triangle. Polygons and strips keep their winding. */
export async function readFaces(
  source: ByteSource,
  positions: Float64Array,
  signal?: AbortSignal,
): Promise<Uint32Array> {
  const header = await readPlyHeader(source);
  const triangles = new Triangles(positions);
  for (const faces of faceElements(header)) {
    await (header.encoding === 'ascii' ? readAscii : readBinary)(source, header, faces, triangles, signal);
  }
  return triangles.indices();
}
