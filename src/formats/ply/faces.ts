import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { checkMeshSize, packColor } from '../../model/mesh';
import { checkFaceSize, cutPolygon } from '../../model/polygon';
import { readColumn, SCALAR_BYTES } from '../decode/scalars';
import { Triples } from '../mesh/triples';
import { PLAIN, RowScanner } from '../text/scanner';
import { asciiStart, binaryStart, walkElement } from './elements';
import { faceElements, type PlyHeader, type PlyProperty, readPlyHeader } from './header';

type Faces = ReturnType<typeof faceElements>[number];

/** Collects the triangles of polygons and strips. */
class Triangles {
  readonly #triples = new Triples(Uint32Array, 'triangles');
  /** Empty until a face has a colour, and then one for each triangle. */
  readonly colors: number[] = [];
  #color: number | undefined;
  readonly #add = (a: number, b: number, c: number) => {
    if (this.#color !== undefined) this.colors[this.#triples.count] = this.#color;
    this.#triples.push(a, b, c);
  };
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

  addList(length: number, { element }: Faces, color?: number): void {
    this.#color = color;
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

/** Reads the colours of faces, where they have any. */
class FaceColors {
  /** The places of red, green and blue among a face's properties. */
  readonly positions: number[];
  readonly #full: number;
  readonly #rgb = new Float64Array(3);

  constructor(private readonly element: Faces['element']) {
    const found = ['red|r', 'green|g', 'blue|b'].map((words) =>
      element.properties.findIndex(
        ({ name, lengthType }) => !lengthType && RegExp(`^(diffuse_)?(${words})$`, 'i').test(name),
      ),
    );
    this.positions = found.includes(-1) ? [] : found;
    const type = element.properties.at(found[0])?.type ?? '';
    this.#full = type.startsWith('f') ? 1 : type.endsWith('16') ? 65535 : 255;
  }

  /** @param valueOf Gives the property at a place. */
  read(valueOf: (position: number, property: PlyProperty) => number): number | undefined {
    if (this.positions.length === 0) return undefined;
    const rgb = this.#rgb;
    this.positions.forEach(
      (position, at) => (rgb[at] = valueOf(position, this.element.properties[position]) / this.#full),
    );
    return packColor(rgb[0], rgb[1], rgb[2]);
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
  const [colors, one] = [new FaceColors(element), new Float64Array(1)];
  const start = await binaryStart(source, header, element);
  for await (const { bytes, records, spans } of walkElement(source, header, element, start)) {
    signal?.throwIfAborted();
    const view = viewOf(bytes);
    let record = 0;
    const valueOf = (at: number, { type }: PlyProperty) => {
      readColumn(
        view,
        { type, offset: spans[2 * (record * element.properties.length + at)], stride: 0, bigEndian },
        0,
        1,
        one,
      );
      return one[0];
    };
    for (; record < records; record++) {
      const span = 2 * (record * element.properties.length + position);
      const length = spans[span + 1];
      items.offset = spans[span];
      readColumn(view, items, 0, length, triangles.listOf(length));
      triangles.addList(length, faces, colors.read(valueOf));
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
  const colors = new FaceColors(element);
  const properties = element.properties.slice(
    0,
    Math.max(element.properties.indexOf(indices), ...colors.positions) + 1,
  );
  const scalars = new Float64Array(properties.length);
  const valueOf = (position: number) => scalars[position];
  const cursor = await asciiStart(source, header, element);
  for await (const { bytes, firstLine } of cursor.blocks(element.count, 'its faces')) {
    signal?.throwIfAborted();
    const scanner = new RowScanner(bytes, PLAIN, firstLine);
    /** Into the triangles' list, or else each over the last at one place among the scalars. */
    const read = (count: number, place?: number) => {
      let whole = Number.isInteger(count) && count >= 0 && count < bytes.length;
      const list = place === undefined ? triangles.listOf(whole ? count : 0) : scalars;
      for (let i = 0; whole && i < count; i++) whole = scanner.hasField() && scanner.number(list, place ?? i);
      if (!whole) throw new InputError(`line ${scanner.line} is not a whole face: ${quote(scanner.lineText())}`);
      return list[place ?? 0];
    };
    while (scanner.nextRow()) {
      let length = 0;
      for (let at = 0; at < properties.length; at++) {
        const value = read(1, at);
        if (properties[at] === indices) read((length = value));
        else if (properties[at].lengthType) read(value, at);
      }
      triangles.addList(length, faces, colors.read(valueOf));
    }
  }
}

/** Three vertex numbers a triangle, and a colour for each if the faces have any. Polygons and strips keep their winding. */
export async function readFaces(
  source: ByteSource,
  positions: Float64Array,
  signal?: AbortSignal,
): Promise<{ triangles: Uint32Array; faceColors?: readonly number[] }> {
  const header = await readPlyHeader(source);
  const triangles = new Triangles(positions);
  for (const faces of faceElements(header)) {
    await (header.encoding === 'ascii' ? readAscii : readBinary)(source, header, faces, triangles, signal);
  }
  return { triangles: triangles.indices(), faceColors: triangles.colors.length > 0 ? triangles.colors : undefined };
}
