import { viewOf } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { MAX_TEXELS, type Picture, shrunk } from '../../model/texture';
import { byteText } from '../bytes/read';

/** 16,384 squared. */
const MAX_PIXELS = 2 ** 28;
const MAX_FILE_BYTES = 2 ** 30;

async function decodePng(bytes: Uint8Array): Promise<Picture> {
  const { convertIndexedToRgb, decode } = await import('fast-png');
  if (viewOf(bytes).getUint32(16) * viewOf(bytes).getUint32(20) > MAX_PIXELS) throw new InputError('is too large');
  const png = decode(bytes);
  const { width, height, depth } = png;
  const top = 2 ** depth - 1;
  // Greys of a few bits are packed as a palette's numbers are.
  const greys = () => Array.from({ length: top + 1 }, (_, level) => [(level * 255) / top]);
  const palette = png.channels === 1 ? (png.palette ?? (depth < 8 ? greys() : undefined)) : undefined;
  const samples = palette ? convertIndexedToRgb({ ...png, palette }) : png.data;
  const texels = new Uint32Array(width * height);
  const channels = samples.length / texels.length;
  const [step, shift] = [channels < 3 ? 0 : 1, depth === 16 ? 8 : 0];
  for (let texel = 0, at = 0; texel < texels.length; texel++, at += channels) {
    texels[texel] =
      (samples[at] >> shift) |
      ((samples[at + step] >> shift) << 8) |
      ((samples[at + 2 * step] >> shift) << 16) |
      0xff000000;
  }
  return { width, height, texels };
}

async function decodeJpeg(bytes: Uint8Array): Promise<Picture> {
  const { decode } = (await import('jpeg-js')).default;
  const limits = { maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: 4096 };
  const { width, height, data } = decode(bytes, { useTArray: true, ...limits });
  return { width, height, texels: new Uint32Array(data.buffer) };
}

async function decodePicture(source: ByteSource): Promise<Picture> {
  if (source.size > MAX_FILE_BYTES) throw new InputError('is too large');
  const bytes = await source.read(0, source.size);
  const start = byteText(bytes.subarray(0, 4));
  const decode = start === '\x89PNG' ? decodePng : start.startsWith('\xff\xd8') ? decodeJpeg : undefined;
  if (!decode) throw new InputError('is not PNG or JPEG');
  const picture = await decode(bytes).catch((cause: unknown) =>
    Promise.reject(cause instanceof InputError ? cause : new InputError('is damaged', { cause })),
  );
  if (picture.texels.length === 0) throw new InputError('is empty');
  return picture;
}

/** Reads the pictures of one mesh. One that cannot be read costs the mesh those colours, and not its shape. */
export class Pictures {
  readonly notices: string[] = [];

  /** @param count How many there are to share the room. */
  constructor(private readonly count: number) {}

  async read(name: string, source: ByteSource | undefined): Promise<Picture | undefined> {
    try {
      if (!source) throw new InputError('was not given with it');
      return shrunk(await decodePicture(source), MAX_TEXELS / this.count);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.notices.push(`The texture ${quote(name)} ${error.message}, so its colours are left out.`);
      return undefined;
    }
  }
}
