import { InputError } from '../../base/errors';
import { type MeshData, packColor, WHITE } from '../../model/mesh';
import type { ReadOptions } from '../../model/points';
import { checkFaceSize, cutPolygon } from '../../model/polygon';
import type { OpenedInput } from '../definition';
import { findSibling, type MeshReadOptions } from '../mesh/siblings';
import { eachStatement, type Statement } from '../mesh/statements';
import { Triples } from '../mesh/triples';

const MAX_LIBRARIES = 16;
const [CAPITAL_M, SMALL_M] = [77, 109];

interface MaterialRun {
  readonly name: string;
  readonly firstCorner: number;
}

/** The statements of an OBJ file that make its surface. */
class ObjContent {
  readonly positions = new Triples(Float64Array, 'vertices');
  /** Empty until a vertex has a colour; NaN for those that have none. */
  readonly colors = new Triples(Float64Array, 'vertices');
  readonly triangles = new Triples(Uint32Array, 'triangles');
  readonly libraries = new Set<string>();
  readonly runs: MaterialRun[] = [];
  readonly #numbers = new Float64Array(7);
  readonly #corners: number[] = [];
  readonly #addTriangle = (a: number, b: number, c: number) => this.triangles.push(a, b, c);

  read(statement: Statement): void {
    if (statement.takes('v')) this.#readVertex(statement);
    else if (statement.takes('f')) this.#readFace(statement);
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

  #readFace(statement: Statement): void {
    let count = 0;
    for (; count < 3 || statement.hasMore(); count++) {
      statement.number(this.#numbers, 0);
      const written = this.#numbers[0];
      const vertex = written < 0 ? this.positions.count + written : written - 1;
      if (vertex >>> 0 !== vertex) throw statement.error('names a vertex that does not exist');
      this.#corners[count] = vertex;
    }
    checkFaceSize(count);
    cutPolygon(this.positions.values, this.#corners, count, this.#addTriangle);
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

function usable(libraries: ReadonlySet<string>): string[] {
  return [...libraries].slice(0, MAX_LIBRARIES).filter((library) => /\.mtl$/i.test(library));
}

/** The material libraries that the file names. Lines of vertices and faces have no m, and are not parsed. */
export async function objReferences({ bytes }: OpenedInput, options: ReadOptions): Promise<string[]> {
  const libraries = new Set<string>();
  const visit = (statement: Statement) => statement.takes('mtllib') && libraries.add(statement.rest());
  await eachStatement(bytes, options, visit, (block) => block.includes(SMALL_M) || block.includes(CAPITAL_M));
  return usable(libraries);
}

/** The diffuse colour of each material, from those of the libraries that are at hand. */
async function readMaterials(opened: OpenedInput, libraries: Set<string>, options: MeshReadOptions) {
  const colors = new Map<string, number>();
  const rgb = new Float64Array(3);
  for (const library of usable(libraries)) {
    const source = await findSibling(opened, library, options);
    if (!source) continue;
    let name = '';
    await eachStatement(source, { signal: options.signal }, (statement) => {
      if (statement.takes('newmtl')) name = statement.rest();
      if (!statement.takes('kd') || !/^([\d.e+-]+\s+){2}[\d.]/.test(statement.rest())) return;
      for (let component = 0; component < 3; component++) statement.number(rgb, component);
      colors.set(name, packColor(rgb[0], rgb[1], rgb[2]));
    });
  }
  return colors;
}

/** Gives each vertex its material's colour, with a copy for each further colour that meets there. */
function withMaterials(mesh: MeshData, runs: MaterialRun[], materials: Map<string, number>): MeshData {
  const { positions, triangles } = mesh;
  const count = positions.length / 3;
  const own = new Uint32Array(count);
  const copies: { vertex: number; color: number }[] = [];
  [{ name: '', firstCorner: 0 }, ...runs].forEach(({ name, firstCorner }, index) => {
    const color = materials.get(name) ?? WHITE;
    for (let corner = firstCorner; corner < (runs.at(index)?.firstCorner ?? triangles.length); corner++) {
      const vertex = triangles[corner];
      own[vertex] ||= color;
      if (own[vertex] !== color) triangles[corner] = count + copies.push({ vertex, color }) - 1;
    }
  });
  const all = new Float64Array(positions.length + copies.length * 3);
  all.set(positions);
  copies.forEach(({ vertex }, copy) => all.set(positions.subarray(vertex * 3, vertex * 3 + 3), (count + copy) * 3));
  const colors = new Uint32Array(all.length / 3).map((_, at) =>
    at < count ? own[at] || WHITE : copies[at - count].color,
  );
  return { ...mesh, positions: all, colors, fileVertices: count };
}

export async function readObj(opened: OpenedInput, options: MeshReadOptions): Promise<MeshData> {
  const content = new ObjContent();
  await eachStatement(opened.bytes, options, (statement) => content.read(statement));
  const { count } = content.positions;
  if (count === 0) throw new InputError('has no vertices, so it is not an OBJ mesh');
  const triangles = content.triangles.toArray();
  const missing = triangles.find((vertex) => vertex >= count);
  if (missing !== undefined) throw new InputError(`a face uses vertex ${missing + 1}, but there are ${count} vertices`);
  const mesh = { format: 'OBJ', positions: content.positions.toArray(), triangles, up: 'y' } as const;
  if (content.colors.count > 0) return { ...mesh, colors: vertexColors(content) };
  const materials = await readMaterials(opened, content.libraries, options);
  return materials.size > 0 ? withMaterials(mesh, content.runs, materials) : mesh;
}
