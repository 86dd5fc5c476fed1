import { InputError } from '../../base/errors';
import { type MeshData, packColor, WHITE } from '../../model/mesh';
import { checkFaceSize, cutCorners } from '../../model/polygon';
import type { OpenedInput } from '../definition';
import type { MeshReadOptions } from '../mesh/siblings';
import { eachStatement, type Statement } from '../mesh/statements';
import { Triples } from '../mesh/triples';
import { type MaterialRun, withLooks } from './looks';
import { readMaterials, usable } from './materials';

const [CAPITAL_M, SMALL_M] = [77, 109];

/** The statements of an OBJ file that make its surface. */
class ObjContent {
  readonly positions = new Triples(Float64Array, 'vertices');
  /** Empty until a vertex has a colour; NaN for those that have none. */
  readonly colors = new Triples(Float64Array, 'vertices');
  readonly triangles = new Triples(Uint32Array, 'triangles');
  readonly uvs = new Triples(Float64Array, 'vertices');
  /** Empty until a face names a `vt`. */
  readonly cornerUvs = new Triples(Uint32Array, 'triangles');
  readonly libraries = new Set<string>();
  readonly runs: MaterialRun[] = [];
  readonly #numbers = new Float64Array(7);
  readonly #corners: number[] = [];
  /** For each of those, the number of its `vt` plus one, or 0. */
  readonly #uvs: number[] = [];

  readonly #addTriangle = (a: number, b: number, c: number) => {
    const { triangles, cornerUvs } = this;
    if (this.#uvs[a] && this.#uvs[b] && this.#uvs[c]) {
      while (cornerUvs.count < triangles.count) cornerUvs.push(0, 0, 0);
      cornerUvs.push(this.#uvs[a], this.#uvs[b], this.#uvs[c]);
    }
    triangles.push(this.#corners[a], this.#corners[b], this.#corners[c]);
  };

  read(statement: Statement): void {
    if (statement.takes('v')) this.#readVertex(statement);
    else if (statement.takes('f')) this.#readFace(statement);
    else if (statement.takes('vt')) this.#readUv(statement);
    else if (statement.takes('usemtl'))
      this.runs.push({ name: statement.rest(), firstCorner: this.triangles.count * 3 });
    else if (statement.takes('mtllib')) this.libraries.add(statement.rest());
    else if (statement.takes('surf')) throw statement.error('is a free-form surface; export it as polygons');
  }

  #readVertex(statement: Statement): void {
    const numbers = this.#numbers;
    let count = 0;
    while (count < 3 || (count < numbers.length && statement.hasMore())) statement.number(numbers, count++);
    if (count >= 6) {
      while (this.colors.count < this.positions.count) this.colors.push(NaN, NaN, NaN);
      this.colors.push(numbers[3], numbers[4], numbers[5]);
    }
    this.positions.push(numbers[0], numbers[1], numbers[2]);
  }

  #readUv(statement: Statement): void {
    this.#numbers.fill(0);
    for (let count = 0; count < 2 && statement.hasMore(); count++) statement.looseNumber(this.#numbers, count);
    this.uvs.push(this.#numbers[0], this.#numbers[1], 0);
  }

  #readFace(statement: Statement): void {
    let count = 0;
    for (; count < 3 || statement.hasMore(); count++) {
      statement.number(this.#numbers, 0);
      const written = this.#numbers[0];
      const vertex = written < 0 ? this.positions.count + written : written - 1;
      if (vertex >>> 0 !== vertex) throw statement.error('names a vertex that does not exist');
      this.#corners[count] = vertex;
      const uv = statement.afterSlash;
      this.#uvs[count] = uv < 0 ? Math.max(this.uvs.count + uv + 1, 0) : uv;
    }
    checkFaceSize(count);
    cutCorners(this.positions.values, this.#corners, count, this.#addTriangle);
  }
}

function vertexColors({ colors, positions }: ObjContent): Uint32Array {
  const rgb = colors.toArray();
  const full = rgb.some((value) => value >= 2) ? 255 : 1;
  return new Uint32Array(positions.count).map((_, vertex) =>
    rgb[vertex * 3] >= 0
      ? packColor(rgb[vertex * 3] / full, rgb[vertex * 3 + 1] / full, rgb[vertex * 3 + 2] / full)
      : WHITE,
  );
}

/** The material libraries that the file names, and their maps. Lines of vertices and faces have no m, and are not parsed. */
export async function objReferences(opened: OpenedInput, options: MeshReadOptions): Promise<string[]> {
  const libraries = new Set<string>();
  const visit = (statement: Statement) => statement.takes('mtllib') && libraries.add(statement.rest());
  await eachStatement(opened.bytes, options, visit, (block) => block.includes(SMALL_M) || block.includes(CAPITAL_M));
  const materials = await readMaterials(opened, libraries, options);
  return [...usable(libraries), ...[...materials.values()].flatMap(({ map }) => map?.paths ?? [])];
}

export async function readObj(opened: OpenedInput, options: MeshReadOptions): Promise<MeshData> {
  const content = new ObjContent();
  await eachStatement(opened.bytes, options, (statement) => content.read(statement));
  const { count } = content.positions;
  if (count === 0) throw new InputError('has no vertices, so it is not an OBJ mesh');
  const triangles = content.triangles.toArray();
  const missing = triangles.find((vertex) => vertex >= count);
  if (missing !== undefined) throw new InputError(`a face uses vertex ${missing + 1}, but there are ${count} vertices`);
  const colors = content.colors.count > 0 ? vertexColors(content) : undefined;
  const mesh = { format: 'OBJ', positions: content.positions.toArray(), triangles, colors, up: 'y' } as const;
  const materials = await readMaterials(opened, content.libraries, options);
  if (materials.size === 0) return mesh;
  const looks = { runs: content.runs, materials, uvs: content.uvs.toArray(), cornerUvs: content.cornerUvs.toArray() };
  return withLooks(opened, mesh, looks, options);
}
