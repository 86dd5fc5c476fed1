import type { Document, Material, Primitive } from '@gltf-transform/core';
import { TextureInfo } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import { type Picture, setPlace, type Texture, type Texturing, type Wrap } from '../../model/texture';
import { memoryBytes } from '../bytes/sources';
import { Pictures } from '../mesh/pictures';

export type Textures = ReadonlyMap<Material | null, Texture>;

function wrapOf(mode: number | undefined): Wrap {
  const { CLAMP_TO_EDGE, MIRRORED_REPEAT } = TextureInfo.WrapMode;
  return mode === CLAMP_TO_EDGE ? 'clamp' : mode === MIRRORED_REPEAT ? 'mirror' : 'repeat';
}

/** The base colour texture of each material that has one which can be read. */
export async function readTextures(document: Document, signal?: AbortSignal) {
  const materials = document.getRoot().listMaterials();
  const images = new Set(materials.flatMap((material) => material.getBaseColorTexture() ?? []));
  const pictures = new Pictures(images.size);
  const found = new Map<unknown, Picture | undefined>();
  for (const image of images) {
    signal?.throwIfAborted();
    const bytes = image.getImage();
    const name = image.getName() || image.getURI() || `${found.size}`;
    found.set(image, await pictures.read(name, bytes?.length ? memoryBytes(bytes) : undefined));
  }
  const textures = new Map<Material | null, Texture>();
  for (const material of materials) {
    const [picture, info] = [found.get(material.getBaseColorTexture()), material.getBaseColorTextureInfo()];
    if (picture) textures.set(material, { ...picture, wraps: [wrapOf(info?.getWrapS()), wrapOf(info?.getWrapT())] });
  }
  return { textures, notices: pictures.notices };
}

export function texturingOf(primitive: Primitive, vertices: number, textures: Textures): Texturing | undefined {
  const material = primitive.getMaterial();
  const [texture, info] = [textures.get(material), material?.getBaseColorTextureInfo()];
  const transform = info?.getExtension<Transform>('KHR_texture_transform');
  const stored = primitive.getAttribute(`TEXCOORD_${transform?.getTexCoord() ?? info?.getTexCoord()}`);
  if (!texture || !stored) return undefined;
  const [offset, scale] = [transform?.getOffset() ?? [0, 0], transform?.getScale() ?? [1, 1]];
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of(transform?.getRotation() ?? 0));
  const places = new Int32Array(3 * vertices);
  const uv: number[] = [];
  for (let vertex = 0; vertex < vertices; vertex++) {
    stored.getElement(vertex, uv);
    const u = uv[0] * scale[0];
    const v = uv[1] * scale[1];
    setPlace(places, vertex, 0, offset[0] + cos * u + sin * v, offset[1] - sin * u + cos * v);
  }
  return { textures: [texture], places };
}
