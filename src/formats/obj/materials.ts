import { packColor } from '../../model/mesh';
import type { Wrap } from '../../model/texture';
import type { OpenedInput } from '../definition';
import { findSibling, type MeshReadOptions } from '../mesh/siblings';
import { eachStatement } from '../mesh/statements';

const MAX_LIBRARIES = 16;

export interface DiffuseMap {
  /** Where its picture may be, the likeliest first. */
  readonly paths: readonly string[];
  readonly scale: readonly number[];
  readonly offset: readonly number[];
  readonly wrap: Wrap;
}

export interface Material {
  color?: number;
  map?: DiffuseMap;
}

export function usable(libraries: ReadonlySet<string>): string[] {
  return [...libraries].slice(0, MAX_LIBRARIES).filter((library) => /\.mtl$/i.test(library));
}

/** An option is a word with up to three numbers, or with one other word. The rest is the path, which may have spaces. */
const OPTION = /^-(\w+)((?:\s+[+-]?[\d.]+(?:e[+-]?\d+)?(?=\s)){1,3}|\s+\S+)\s+/i;

function diffuseMap(text: string, library: string): DiffuseMap {
  const options = new Map<string, string[]>();
  for (let found = OPTION.exec(text); found; found = OPTION.exec(text)) {
    options.set(found[1], found[2].trim().split(/\s+/));
    text = text.slice(found[0].length);
  }
  const pair = (name: string, usual: number) => [0, 1].map((at) => Number(options.get(name)?.[at] ?? usual));
  const path = text.replace(/^"(.*)"$/, '$1').replace(/\\+/g, '/');
  const folder = library.replace(/[^/\\]*$/, '');
  return {
    // Exporters often write where the picture was on their own machine.
    paths: [...new Set([folder + path, folder + path.replace(/.*\//, '')])],
    scale: pair('s', 1),
    offset: pair('o', 0),
    wrap: options.get('clamp')?.[0] === 'on' ? 'clamp' : 'repeat',
  };
}

/** The materials with a diffuse colour or map, from those of the libraries that are at hand. */
export async function readMaterials(opened: OpenedInput, libraries: ReadonlySet<string>, options: MeshReadOptions) {
  const materials = new Map<string, Material>();
  const rgb = new Float64Array(3);
  for (const library of usable(libraries)) {
    const source = await findSibling(opened, library, options);
    if (!source) continue;
    let name = '';
    const set = (change: Material) => materials.set(name, { ...materials.get(name), ...change });
    await eachStatement(source, { signal: options.signal }, (statement) => {
      if (statement.takes('newmtl')) name = statement.rest();
      else if (statement.takes('map_kd') && statement.rest()) set({ map: diffuseMap(statement.rest(), library) });
      else if (statement.takes('kd') && /^([\d.e+-]+\s+){2}[\d.]/.test(statement.rest())) {
        for (let component = 0; component < 3; component++) statement.number(rgb, component);
        set({ color: packColor(rgb[0], rgb[1], rgb[2]) });
      }
    });
  }
  return materials;
}
