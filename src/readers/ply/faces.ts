import { concatBytes, viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { readColumn, SCALAR_BYTES } from '../decode/scalars';
import { PLAIN, RowScanner } from '../text/scanner';
import { asciiStart, binaryStart, walkElement } from './elements';
import { faceElements, readPlyHeader, type PlyHeader } from './header';
import { vertexElement } from './points';

type Faces = ReturnType<typeof faceElements>[number];

/** Collects the triangles of polygons and strips. */
class Triangles {
  /** The vertex numbers of the current polygon or strip. */
  #list = new Float64Array(16);
  readonly #full: Uint8Array[] = [];
  #part = new Uint32Array(3 * 2 ** 16);
  #used = 0;

  constructor(readonly vertices: number) {}

  listOf(length: number): Float64Array {
    if (length > this.#list.length) this.#list = new Float64Array(2 * length);
    return this.#list;
  }

  addList(length: number, { element }: Faces): void {
    const list = this.#list;
    if (element.name === 'face') {
      for (let i = 2; i < length; i++) this.#add(list[0], list[i - 1], list[i]);
      return;
    }
    // -1 starts a new strip, and a repeated vertex joins two.
    for (let i = 0, start = 0; i < length; i++) {
      if (list[i] === -1) start = i + 1;
      if (i - start < 2 || list[i] === list[i - 1] || list[i] === list[i - 2] || list[i - 1] === list[i - 2]) continue;
      const odd = (i - start) & 1;
      this.#add(list[i - 2 + odd], list[i - 1 - odd], list[i]);
    }
  }

  #add(a: number, b: number, c: number): void {
    if (this.#used === this.#part.length) {
      this.#full.push(new Uint8Array(this.#part.buffer));
      this.#part = new Uint32Array(this.#used);
      this.#used = 0;
    }
    this.#part[this.#used++] = this.#checked(a);
    this.#part[this.#used++] = this.#checked(b);
    this.#part[this.#used++] = this.#checked(c);
  }

  #checked(vertex: number): number {
    if (vertex >>> 0 === vertex && vertex < this.vertices) return vertex;
    throw new InputError(`a face uses vertex ${vertex}, but there are ${this.vertices} vertices`);
  }

  indices(): Uint32Array {
    return new Uint32Array(concatBytes([...this.#full, new Uint8Array(this.#part.buffer, 0, this.#used * 4)]).buffer);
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

/** Three vertex numbers a triangle. Polygons are cut into fans, and strips keep their winding. */
export async function readFaces(source: ByteSource, signal?: AbortSignal): Promise<Uint32Array> {
  const header = await readPlyHeader(source);
  const triangles = new Triangles(vertexElement(header).count);
  for (const faces of faceElements(header)) {
    await (header.encoding === 'ascii' ? readAscii : readBinary)(source, header, faces, triangles, signal);
  }
  return triangles.indices();
}
