import type { ByteSource } from '../../base/bytes';
import { gathered } from '../../base/gathered';
import { type MeshData, WHITE } from '../../model/mesh';
import { splitVertices } from '../../model/split-vertices';
import { type Picture, setPlace, type Texture } from '../../model/texture';
import type { OpenedInput } from '../definition';
import { Pictures } from '../mesh/pictures';
import { findSibling, type MeshReadOptions } from '../mesh/siblings';
import type { DiffuseMap, Material } from './materials';

export interface MaterialRun {
  readonly name: string;
  readonly firstCorner: number;
}

export interface Looks {
  readonly runs: readonly MaterialRun[];
  readonly materials: ReadonlyMap<string, Material>;
  /** Three numbers for each `vt`. */
  readonly uvs: Float64Array;
  /** For each corner of the triangles as far as any has one, the number of its `vt` plus one, or 0. */
  readonly cornerUvs: Uint32Array;
}

/** The textures of the maps, and the number among them of each map whose picture could be read. */
async function readTextures(opened: OpenedInput, maps: readonly DiffuseMap[], options: MeshReadOptions) {
  const wanted = new Map(maps.map(({ paths }) => [paths[0], paths]));
  const pictures = new Pictures(wanted.size);
  const found = new Map<string, Picture | undefined>();
  for (const [name, paths] of wanted) {
    options.signal?.throwIfAborted();
    let source: ByteSource | undefined;
    for (const path of paths) source ??= await findSibling(opened, path, options);
    found.set(name, await pictures.read(name, source));
  }
  const textures: Texture[] = [];
  const numbers = new Map<DiffuseMap | undefined, number>();
  for (const map of maps) {
    const picture = found.get(map.paths[0]);
    if (picture) numbers.set(map, textures.push({ ...picture, wraps: [map.wrap, map.wrap] }) - 1);
  }
  return { textures, numbers, notices: pictures.notices };
}

/**
 * Colours a mesh by its materials' maps, else by its vertices' colours, else by the materials' own. A map replaces `Kd`
 * and does not multiply it, since exporters leave anything there. A vertex gets a copy for each look that meets at it.
 */
export async function withLooks(
  opened: OpenedInput,
  mesh: MeshData,
  looks: Looks,
  options: MeshReadOptions,
): Promise<MeshData> {
  const { positions, triangles } = mesh;
  const { uvs, cornerUvs } = looks;
  const runs = [{ name: '', firstCorner: 0 }, ...looks.runs];
  const used = [...new Set(runs.map(({ name }) => looks.materials.get(name)))];
  const maps = cornerUvs.length > 0 ? used.flatMap((material) => material?.map ?? []) : [];
  const { textures, numbers, notices } = await readTextures(opened, maps, options);
  if (textures.length === 0 && (mesh.colors || used.every((material) => material?.color === undefined)))
    return { ...mesh, notices };

  // A look is a material, and where that has a texture, a `vt`.
  const keys = new Float64Array(triangles.length);
  const numberOf = new Map(used.map((material, index) => [material, index]));
  runs.forEach(({ name, firstCorner }, index) => {
    const material = looks.materials.get(name);
    const [number = 0, uvCount] = [numberOf.get(material), numbers.has(material?.map) ? cornerUvs.length : 0];
    for (let corner = firstCorner; corner < (runs.at(index + 1)?.firstCorner ?? triangles.length); corner++)
      keys[corner] =
        number + used.length * (corner < uvCount && cornerUvs[corner] <= uvs.length / 3 ? cornerUvs[corner] : 0);
  });
  const { sources, keys: vertexKeys } = splitVertices(triangles, positions.length / 3, (corner) => keys[corner], -1);
  const colors = mesh.colors ? gathered(mesh.colors, sources, 1) : new Uint32Array(sources.length).fill(WHITE);
  const places = new Int32Array(textures.length > 0 ? 3 * sources.length : 0);
  vertexKeys.forEach((key, vertex) => {
    const { map, color = WHITE } = used[key % used.length] ?? {};
    const [texture, at] = [numbers.get(map), 3 * (Math.floor(key / used.length) - 1)];
    if (!mesh.colors) colors[vertex] = color;
    if (!map || texture === undefined || at < 0) return;
    colors[vertex] = WHITE;
    setPlace(
      places,
      vertex,
      texture,
      uvs[at] * map.scale[0] + map.offset[0],
      1 - (uvs[at + 1] * map.scale[1] + map.offset[1]),
    );
  });
  const texturing = textures.length > 0 ? { textures, places } : undefined;
  return {
    ...mesh,
    positions: gathered(positions, sources, 3),
    colors,
    texturing,
    notices,
    fileVertices: positions.length / 3,
  };
}
