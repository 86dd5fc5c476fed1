import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';
import { vec3, type Vec3 } from '../../base/vec3';
import { byteText, truncated } from '../bytes/read';
import { defaultPalette, opaque, PALETTE_SIZE } from './palette';

export type Attributes = ReadonlyMap<string, string>;

export interface Model {
  readonly size: Vec3;
  /** Four bytes each: x, y, z and the place in the palette. */
  readonly voxels: Uint8Array;
}

/** A transform, a group or a shape. Each has only some of these. */
export interface SceneNode {
  readonly attributes: Attributes;
  readonly children: readonly number[];
  /** The first of a transform's frames. */
  readonly frame?: Attributes;
  readonly layer?: number;
  /** A shape's model in the first frame. */
  readonly model?: number;
}

/** In the attributes of the root: where Voxleaf's own export lies in the world. */
export const FRAME_KEY = 'voxleaf_frame';

/** Counting each use of a model. */
export const MAX_VOXELS = 2 ** 27;

const utf8 = new TextDecoder();

class Fields {
  #at = 0;

  constructor(
    private readonly all: Uint8Array,
    private readonly what: string,
  ) {}

  get hasMore(): boolean {
    return this.#at < this.all.length;
  }

  bytes(length: number): Uint8Array {
    if (!(length >= 0 && this.#at + length <= this.all.length)) throw truncated(this.what);
    return this.all.subarray(this.#at, (this.#at += length));
  }

  int(): number {
    return viewOf(this.bytes(4)).getInt32(0, true);
  }

  /** A count, and that many. Each takes some bytes, so a false count soon runs out of them. */
  list<Item>(read: () => Item): Item[] {
    const items = [];
    for (let count = this.int(); count > 0; count--) items.push(read());
    return items;
  }

  attributes(): Attributes {
    const text = () => utf8.decode(this.bytes(this.int()));
    return new Map(this.list(() => [text(), text()] as const));
  }
}

/** The chunks of a `.vox` file that say where its voxels are and what colours they have. */
export class VoxContent {
  readonly models: Model[] = [];
  readonly nodes = new Map<number, SceneNode>();
  readonly hiddenLayers = new Set<number>();
  readonly palette = defaultPalette();
  isAnimated = false;
  hasMaterials = false;
  #size: Vec3 | undefined;

  constructor(bytes: Uint8Array) {
    const file = new Fields(bytes, 'a chunk');
    file.bytes(8);
    if (byteText(file.bytes(4)) !== 'MAIN') throw new InputError('is damaged: it has no MAIN chunk');
    const [own, held] = [file.int(), file.int()];
    file.bytes(own);
    // Some programs leave the size at 0. A chunk's children follow it, so they need no care.
    for (const main = held > 0 ? new Fields(file.bytes(held), 'a chunk') : file; main.hasMore;) {
      const [id, length] = [byteText(main.bytes(4)), main.int(), main.int()];
      this.#read(id, new Fields(main.bytes(length), `its ${id} chunk`));
    }
  }

  #read(id: string, fields: Fields): void {
    if (id === 'SIZE') this.#size = vec3(() => fields.int());
    else if (id === 'XYZI') {
      if (!this.#size) throw new InputError('is damaged: a model has no size');
      this.models.push({ size: this.#size, voxels: fields.bytes(4 * fields.int()) });
    } else if (id === 'RGBA') {
      for (let index = 1; index < PALETTE_SIZE; index++) this.palette[index] = opaque(fields.int());
    } else if (id === 'LAYR') {
      const layer = fields.int();
      if (fields.attributes().get('_hidden') === '1') this.hiddenLayers.add(layer);
    } else if (id === 'MATL') {
      fields.int();
      this.hasMaterials ||= (fields.attributes().get('_type') ?? '_diffuse') !== '_diffuse';
    } else if (['nTRN', 'nGRP', 'nSHP'].includes(id)) {
      this.nodes.set(fields.int(), { attributes: fields.attributes(), ...this.#links(id, fields) });
    }
  }

  #links(id: string, fields: Fields): Omit<SceneNode, 'attributes'> {
    if (id === 'nGRP') return { children: fields.list(() => fields.int()) };
    if (id === 'nSHP') {
      const frames = fields.list(() => [fields.int(), fields.attributes()] as const);
      this.isAnimated ||= frames.length > 1;
      return { children: [], model: frames.at(0)?.[0] };
    }
    const [child, , layer] = [fields.int(), fields.int(), fields.int()];
    const frames = fields.list(() => fields.attributes());
    this.isAnimated ||= frames.length > 1;
    return { children: [child], layer, frame: frames.at(0) };
  }
}
