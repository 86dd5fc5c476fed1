export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** Rows of sRGB and alpha from the top down, red in the lowest byte. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly texels: Uint32Array;
}

export interface Texture extends Picture {
  /** Across, and down. */
  readonly wraps: readonly [Wrap, Wrap];
}

/** Pictures that multiply the colours of a mesh's vertices. */
export interface Texturing {
  readonly textures: readonly Texture[];
  /** Three numbers a vertex: its texture's number plus one, or 0, and its place across and down that, in `UV_UNITS`. */
  readonly places: Int32Array;
}

/** To the width or height of a texture. Integers make the same colours on every GPU. */
export const UV_UNITS = 2 ** 16;
/** Of all of a mesh's textures. They then fit a buffer on any GPU. */
export const MAX_TEXELS = 2 ** 25 - 2 ** 20;

export function setPlace(places: Int32Array, vertex: number, texture: number, across: number, down: number): void {
  places[3 * vertex] = texture + 1;
  places[3 * vertex + 1] = Math.round(across * UV_UNITS);
  places[3 * vertex + 2] = Math.round(down * UV_UNITS);
}

/** With no more than `most` texels, each the mean of those that it replaces. */
export function shrunk<Of extends Picture>(picture: Of, most: number): Of {
  const scale = Math.sqrt(most / picture.texels.length);
  if (scale >= 1) return picture;
  const width = Math.max(1, Math.floor(Math.min(picture.width * scale, most)));
  const height = Math.max(1, Math.floor(Math.min(picture.height * scale, most / width)));
  const { buffer, byteOffset, byteLength } = picture.texels;
  const [from, to] = [new Uint8Array(buffer, byteOffset, byteLength), new Uint8ClampedArray(4 * width * height)];
  const startOf = (at: number, size: number, whole: number) => Math.floor((at * whole) / size);
  for (let y = 0, at = 0; y < height; y++) {
    const [top, bottom] = [startOf(y, height, picture.height), startOf(y + 1, height, picture.height)];
    for (let x = 0; x < width; x++) {
      const left = startOf(x, width, picture.width);
      const right = startOf(x + 1, width, picture.width);
      for (let byte = 0; byte < 4; byte++) {
        let sum = 0;
        for (let row = top; row < bottom; row++)
          for (let column = left; column < right; column++) sum += from[4 * (row * picture.width + column) + byte];
        to[at++] = sum / ((bottom - top) * (right - left));
      }
    }
  }
  return { ...picture, width, height, texels: new Uint32Array(to.buffer) };
}

function texelAlong(place: number, size: number, wrap: Wrap): number {
  const last = UV_UNITS - 1;
  const within =
    wrap === 'clamp'
      ? Math.min(Math.max(place, 0), last)
      : (wrap === 'mirror' && place & UV_UNITS ? ~place : place) & last;
  return Math.floor((within * size) / UV_UNITS);
}

/** The vertices' colours, each multiplied by its texel. */
export function texturedColors(colors: Uint32Array, { textures, places }: Texturing): Uint32Array {
  return colors.map((color, vertex) => {
    if (places[3 * vertex] === 0) return color;
    const { width, height, texels, wraps } = textures[places[3 * vertex] - 1];
    const row = texelAlong(places[3 * vertex + 2], height, wraps[1]);
    const texel = texels[row * width + texelAlong(places[3 * vertex + 1], width, wraps[0])];
    const product = (shift: number) => Math.round((((color >> shift) & 255) * ((texel >> shift) & 255)) / 255) << shift;
    return product(0) | product(8) | product(16) | 0xff000000;
  });
}
