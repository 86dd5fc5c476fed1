import begin, { TILE } from '../../shaders/viewer/begin.wgsl';
import light from '../../shaders/viewer/light.wgsl';
import publish from '../../shaders/viewer/publish.wgsl';
import { dispose } from '../base/disposable';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import type { KernelName } from '../gpu/kernel';
import type { Coloring } from './coloring';
import type { Frame } from './frame';
import { gridPasses } from './grid-passes';
import { pointCount, splatPoints, voxelDiagonal } from './splats';
import { groundUniform, lightUniform, viewUniform } from './uniforms';
import { type Pass, Walks } from './walks';

const PIXEL_BYTES = begin.structs.Pixel.size;
/** A picture costs 56 bytes a pixel while it is drawn, and beyond this more pixels add little. */
const MAX_PIXELS = 2560 * 1600;
/** Points show through about this many voxels. */
const POINT_FADING = 8;

/** What every picture needs. */
export const FRAME_KERNELS: readonly KernelName[] = [
  [begin, 'begin', {}],
  [light, 'survey', {}],
  [light, 'shade', {}],
  [publish, 'publish', {}],
];

/** A finished frame: premultiplied sRGB colour, and depth in view space. */
export interface Picture {
  readonly color: GPUTexture;
  readonly depth: GPUTexture;
}

/** What scales a picture of this size to the largest that is drawn. */
export function pictureScale(gpu: Gpu, width: number, height: number): number {
  return Math.sqrt(Math.min(MAX_PIXELS, (0.9 * gpu.maxBufferBytes) / PIXEL_BYTES) / (width * height));
}

/** Draws frames with compute passes. It knows nothing of canvases or three.js. */
export class Renderer implements Disposable {
  private sums: OwnedBuffer | undefined;
  private published: Picture | undefined;

  constructor(private readonly gpu: Gpu) {}

  /**
   * Records a frame, pausing wherever a submission should end. Until it has returned, the previous picture stays whole,
   * so a frame may be abandoned; the next must then be a first sample.
   */
  *draw(frame: Frame, coloring: Coloring): Generator<void, Picture> {
    const { gpu } = this;
    const { scene, lens, options, quality } = frame;
    const { width, height, sample } = quality;
    const count = width * height;
    const view = viewUniform(lens, width, height, sample);
    const hasSplats = pointCount(frame) > 0;
    using walks = new Walks(gpu, frame);
    const ofGrids = gridPasses(walks, frame, coloring);
    using pixels = gpu.allocate(count * PIXEL_BYTES);
    // The splats have been read by the time the surroundings are written.
    using scratch = hasSplats ? gpu.zeroed(count * 8) : gpu.allocate(count * 8);
    if (hasSplats) yield* splatPoints(gpu, frame, coloring, { view, splats: scratch });

    if (this.sums?.size !== count * 8) {
      dispose(this.sums);
      this.sums = undefined;
      this.sums = gpu.allocate(count * 8);
    }
    const shared = {
      pixels,
      picture: this.sums,
      ground: groundUniform(lens, options.ground && options.sky ? scene.bounds : null),
    };
    const run = ({ shader, entry, resources, constants }: Pass, first: number, end: number) => {
      const groups = [Math.ceil(width / TILE), Math.ceil((end - first) / TILE)] as const;
      gpu.run(shader, entry, groups, { ...shared, ...resources, view: { ...view, rows: [first, end] } }, constants);
    };
    const lighting = { surroundings: scratch, params: lightUniform(lens, options, quality.taps) };
    const points = { splats: scratch, params: { hasSplats, fading: POINT_FADING * voxelDiagonal(frame) } };
    const revealing =
      hasSplats && ofGrids.length > 0 ? [{ shader: begin, entry: 'revealPoints', resources: points }] : [];
    // Lighting looks at neighbouring pixels, so each stage covers the whole picture before the next begins.
    const stages: Pass[][] = [
      [{ shader: begin, entry: 'begin', resources: points }, ...ofGrids, ...revealing],
      [{ shader: light, entry: 'survey', resources: lighting }],
      [{ shader: light, entry: 'shade', resources: lighting }],
    ];
    const rows = Math.ceil(quality.batchPixels / width / TILE) * TILE;
    for (const passes of stages) {
      for (let first = 0; first < height; first += rows) {
        for (const pass of passes) {
          run(pass, first, Math.min(first + rows, height));
          if (rows < height) yield;
        }
      }
    }
    const picture = this.texturesFor(width, height);
    const textures = {
      colorTexture: picture.color,
      depthTexture: picture.depth,
      params: { hasFogDepth: !options.sky },
    };
    run({ shader: publish, entry: 'publish', resources: textures }, 0, height);
    gpu.flush();
    return picture;
  }

  [Symbol.dispose](): void {
    dispose(this.sums);
    this.destroyTextures();
  }

  /** The textures that pictures of this size are published in. */
  texturesFor(width: number, height: number): Picture {
    if (this.published?.color.width === width && this.published.color.height === height) return this.published;
    this.destroyTextures();
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_SRC;
    const create = (format: GPUTextureFormat) =>
      this.gpu.device.createTexture({ size: [width, height], format, usage });
    return (this.published = { color: create('rgba8unorm'), depth: create('r32float') });
  }

  private destroyTextures(): void {
    this.published?.color.destroy();
    this.published?.depth.destroy();
  }
}
