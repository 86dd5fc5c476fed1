import { dequal } from 'dequal/lite';
import { createNanoEvents } from 'nanoevents';
import { dispose } from '../base/disposable';
import type { Box, Vec3 } from '../base/vec3';
import { Controls } from './controls';
import { grabCropHandle } from './crop-handles';
import { Lens } from './lens';
import { AXIS_VIEWS, framing, HOME } from './moves';
import type { Painter } from './painter';
import {
  type AxisView,
  type CameraState,
  DEFAULT_OPTIONS,
  type Legend,
  type OptionChanges,
  type Pick,
  type PointerTool,
  type Ray,
  type ScreenPoint,
  type ViewInfo,
  type ViewOptions,
  type ViewportEvents,
} from './types';

export interface ViewportInit {
  readonly camera?: CameraState;
  readonly options?: OptionChanges;
}

/**
 * The side of a picture that faces the user: its camera, options and controls. It holds nothing on the GPU, and tells a
 * painter, which it takes over, how to look at the scene.
 */
export class Viewport<Paints extends Painter = Painter> implements Disposable {
  private readonly events =
    createNanoEvents<{ [Name in keyof ViewportEvents]: (value: ViewportEvents[Name]) => void }>();
  private readonly controls: Controls;
  private readonly resizing = new ResizeObserver(() => this.resize());
  private readonly listening = new AbortController();
  private lens: Lens;
  private chosen = DEFAULT_OPTIONS;
  private tool: PointerTool | null = null;
  private isFramed: boolean;
  private sceneBounds: Box | null = null;
  private shownLegends: readonly Legend[] = [];

  /** The canvas takes its size from CSS. To move to a new device, pass the old viewport's `camera` and `options`. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    protected readonly painter: Paints,
    { camera, options = {} }: ViewportInit,
  ) {
    this.lens = new Lens(camera ?? HOME, DEFAULT_OPTIONS, 1, 1);
    this.isFramed = camera !== undefined;
    painter.events.on('bounds', (bounds) => {
      this.sceneBounds = bounds;
      if (!this.isFramed) this.frame();
    });
    painter.events.on('legend', (legends) => this.events.emit('legend', (this.shownLegends = legends)));
    painter.events.on('frame', (stats) => this.events.emit('frame', stats));
    painter.events.on('error', (error) => this.events.emit('error', error));
    const cropTool = this.cropTool();
    this.controls = new Controls(canvas, {
      lens: () => this.lens,
      bounds: () => this.bounds,
      tools: () => (this.tool ? [cropTool, this.tool] : [cropTool]),
      hasTool: () => this.tool !== null,
      move: (moved) => this.setCamera(moved),
      click: (pointer) => this.events.emit('click', pointer),
      surfaceAt: (point) =>
        this.pick(point).then(
          (pick) => pick?.position,
          (error) => void this.events.emit('error', error),
        ),
    });
    this.setOptions(options);
    this.resize();
    this.followPixelRatio();
    this.resizing.observe(canvas);
  }

  get camera(): CameraState {
    return this.lens.camera;
  }

  get options(): ViewOptions {
    return this.chosen;
  }

  /** Of the scene, in world units. */
  get bounds(): Box | null {
    return this.sceneBounds;
  }

  get view(): ViewInfo {
    return this.lens.info;
  }

  /** Of the picture on the canvas. */
  get legends(): readonly Legend[] {
    return this.shownLegends;
  }

  /** Returns a function that stops listening. */
  on<Name extends keyof ViewportEvents>(name: Name, listener: (value: ViewportEvents[Name]) => void): () => void {
    return this.events.on(name, listener as never);
  }

  setOptions(changes: OptionChanges): void {
    const old = this.options;
    const options = { ...old, ...changes, layers: { ...old.layers, ...changes.layers } };
    if (dequal(old, options)) return;
    this.chosen = options;
    if (options.up === old.up && options.orthographic === old.orthographic) this.repaint();
    else this.setLens(new Lens(this.camera, options, this.lens.width, this.lens.height));
  }

  setCamera(change: Partial<CameraState>): void {
    const lens = this.lens.with(change);
    if (!dequal(lens.camera, this.camera)) this.setLens(lens);
  }

  frame(box: Box | null = this.bounds): void {
    if (!box) return;
    this.isFramed = true;
    this.setCamera(framing(this.lens, box));
  }

  look(view: AxisView): void {
    this.setCamera(AXIS_VIEWS[view]);
  }

  setTool(tool: PointerTool | null): void {
    if (tool !== this.tool) this.controls.cancelTool();
    this.tool = tool;
  }

  /** Resolves once the canvas shows the latest state, on a slow GPU perhaps at a lower resolution. */
  settled(): Promise<void> {
    return this.painter.until('settled');
  }

  /** Resolves once the picture is as good as it will get. */
  refined(): Promise<void> {
    return this.painter.until('refined');
  }

  /** The voxel under a point. */
  pick({ x, y }: ScreenPoint, options?: Parameters<Paints['pick']>[1]): Promise<Pick | null> {
    return this.painter.pick({ x, y }, options);
  }

  ray(point: ScreenPoint): Ray {
    return this.lens.ray(point);
  }

  /** Null behind the camera. */
  project(world: Vec3): ScreenPoint | null {
    return this.lens.project(world);
  }

  /** Column-major and float64, from the world to WebGPU's clip space. */
  viewProjection(): number[] {
    return this.lens.viewProjection();
  }

  /** The refined picture as a PNG, with its legends and its scale, whose lengths are in `unit`. */
  async screenshot({ unit = '' } = {}): Promise<Blob> {
    const [{ annotated }] = await Promise.all([import('./annotate'), this.refined()]);
    const picture = await this.painter.snapshot();
    const { fontFamily } = getComputedStyle(this.canvas);
    const notes = { lens: this.lens, theme: this.options.theme, legends: this.legends, unit, fontFamily };
    const copy = annotated(picture, notes);
    picture.close();
    return copy.convertToBlob();
  }

  /** The middle of the picture as it now is, as the data URL of a small JPEG. */
  async thumbnail({ width, height }: { readonly width: number; readonly height: number }): Promise<string> {
    const { lens } = this;
    const scale = Math.max(width / lens.width, height / lens.height);
    const [wide, high] = [lens.width * scale, lens.height * scale];
    const small = Object.assign(document.createElement('canvas'), { width, height });
    // Scaling a bitmap leaves the page's thread free while the GPU finishes.
    const options = { resizeWidth: Math.ceil(wide), resizeHeight: Math.ceil(high), resizeQuality: 'medium' } as const;
    const bitmap = await this.painter.snapshot(options);
    small.getContext('2d', { willReadFrequently: true })?.drawImage(bitmap, (width - wide) / 2, (height - high) / 2);
    bitmap.close();
    return small.toDataURL('image/jpeg');
  }

  [Symbol.dispose](): void {
    this.resizing.disconnect();
    this.listening.abort();
    [this.controls, this.painter].forEach(dispose);
    this.sceneBounds = null;
  }

  private resize(): void {
    const { lens } = this;
    // A hidden canvas has no size, and keeps the one that it had.
    const [width, height] = [this.canvas.clientWidth || lens.width, this.canvas.clientHeight || lens.height];
    if (width !== lens.width || height !== lens.height)
      this.setLens(new Lens(lens.camera, this.options, width, height));
  }

  /** It changes with no change of size when the window goes to another screen. */
  private followPixelRatio(): void {
    const options = { once: true, signal: this.listening.signal };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
      'change',
      () => this.followPixelRatio(),
      options,
    );
    this.repaint();
  }

  private setLens(lens: Lens): void {
    this.lens = lens;
    this.repaint();
    this.events.emit('view', lens.info);
  }

  private repaint(): void {
    const { camera, width, height } = this.lens;
    this.painter.setOutlook({ camera, options: this.options, width, height, pixelRatio: devicePixelRatio });
  }

  private cropTool(): PointerTool {
    let grab: { readonly box: Box; readonly dragTo: (point: ScreenPoint) => Box } | undefined;
    const show = (box: Box | undefined, done: boolean) => {
      if (!box || !this.options.crop) return;
      this.setOptions({ crop: box });
      this.events.emit('crop', { box, done });
    };
    return {
      down: (pointer) => {
        const box = this.options.crop;
        const dragTo = box && grabCropHandle(this.lens, box, pointer);
        grab = box && dragTo ? { box, dragTo } : undefined;
        return grab !== undefined;
      },
      drag: (pointer) => show(grab?.dragTo(pointer), false),
      up: (pointer) => show(grab?.dragTo(pointer), true),
      cancel: () => show(grab?.box, true),
    };
  }
}
