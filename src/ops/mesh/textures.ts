import { CLAMP, HEADER_WORDS, MIRROR, REPEAT } from '../../../shaders/ops/mesh/texture.wgsl';
import { MAX_TEXELS, shrunk, type Texture } from '../../model/texture';

const WRAP_CODES = { repeat: REPEAT, clamp: CLAMP, mirror: MIRROR };

/** The `texels` of shaders/ops/mesh/texture.wgsl. Textures with one picture share it. */
export function packedTextures(textures: readonly Texture[]): Uint32Array {
  const pictures = new Map(textures.map((texture) => [texture.texels, texture]));
  const share = MAX_TEXELS / [...pictures.keys()].reduce((total, { length }) => total + length, 0);
  let length = HEADER_WORDS * textures.length;
  const headers = new Map<Uint32Array, number[]>();
  const parts = [...pictures].map(([original, picture]) => {
    const { width, height, texels } = shrunk(picture, original.length * share);
    headers.set(original, [length, width, height]);
    return { texels, first: (length += texels.length) - texels.length };
  });
  const words = new Uint32Array(length);
  for (const { texels, first } of parts) words.set(texels, first);
  textures.forEach(({ texels, wraps }, at) =>
    words.set([...(headers.get(texels) ?? []), ...wraps.map((wrap) => WRAP_CODES[wrap])], HEADER_WORDS * at),
  );
  return words;
}
