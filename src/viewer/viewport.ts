import { dequal } from 'dequal/lite';
import { createNanoEvents } from 'nanoevents';
import { dispose } from '../base/disposable';
import { InputError } from '../base/errors';
import type { Box, Vec3 } from '../base/vec3';
import { isSoftware } from '../gpu/device';
import type { Gpu } from '../gpu/gpu';
import { PointCloud } from '../ops/points/cloud';
import { Grid } from '../tree/grid';
import { Controls } from './controls';
import { grabCropHandle } from './crop-handles';
import type { Shot } from './frame';
import { FrameLoop } from './frame-loop';
import { Lens } from './lens';
import { AXIS_VIEWS, framing, HOME } from './moves';
import { Pacer } from './pacer';
import { pickVoxel } from './pick';
import { pictureScale } from './renderer';
import { HeldScene } from './scene';
import { MARCHING_KERNELS } from './solids';
import type { Stage } from './stage';
import {
  type AxisView,
  type CameraState,
  DEFAULT_OPTIONS,
  type Legend,
  type OptionChanges,
  type Pick,
  type PointerTool,
  type Ray,
  type Scene,
  type ScreenPoint,
  type ViewInfo,
  type ViewOptions,
  type ViewportEvents,
} from './types';

/** Changing these redraws the gizmos without marching the picture again. */
const GIZMO_OPTIONS: readonly (keyof ViewOptions)[] = ['brush', 'measure', 'markedVoxel'];

export interface ViewportInit {
  readonly camera?: CameraState;
  readonly options?: OptionChanges;
}

export interface PickOptions {
  /** Looks in this grid alone, such as the one from before a stroke began, instead of the scene. */
  readonly grid?: Grid;
  /** How many CSS pixels away the nearest voxel may be, if none is right under the point. */
  readonly reach?: number;
}

/** Grids and points on a canvas. It draws only when something has changed. */
export class Viewport implements Disposable {
  private readonly events =
    createNanoEvents<{ [Name in keyof ViewportEvents]: (value: ViewportEvents[Name]) => void }>();
  private readonly loop: FrameLoop;
  private readonly controls: Controls;
  private readonly resizing = new ResizeObserver(() => this.resize());
  private shot: Shot;
  private tool: PointerTool | null = null;
  private isFramed: boolean;
  private shownLegends: readonly Legend[] = [];

  private constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly gpu: Gpu,
    private readonly stage: Stage,
    private readonly pacer: Pacer,
    { camera, options = {} }: ViewportInit,
  ) {
    const lens = new Lens(camera ?? HOME, DEFAULT_OPTIONS, 1, 1);
    this.shot = { scene: new HeldScene({}), options: DEFAULT_OPTIONS, lens };
    this.isFramed = camera !== undefined;
    this.loop = new FrameLoop(gpu, pacer, {
      current: () => ({ ...this.shot, ...this.resolution }),
      present: (picture, lens) => stage.show(picture, { ...this.shot, lens }, this.pixelRatio),
      failed: (error) => this.events.emit('error', error),
      drawn: (stats, legends) => {
        if (!dequal(legends, this.shownLegends)) this.events.emit('legend', (this.shownLegends = legends));
        this.events.emit('frame', stats);
      },
    });
    const cropTool = this.cropTool();
    this.controls = new Controls(canvas, {
      lens: () => this.shot.lens,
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
    this.resizing.observe(canvas);
  }

  /** The canvas takes its size from CSS. To move to a new device, pass the old viewport's `camera` and `options`. */
  static async create(canvas: HTMLCanvasElement, gpu: Gpu, init: ViewportInit = {}): Promise<Viewport> {
    const pacer = new Pacer(isSoftware(gpu.device));
    if (!pacer.isSoftware) void gpu.compileAhead(MARCHING_KERNELS);
    const { Stage } = await import('./stage');
    return new Viewport(canvas, gpu, await Stage.create(canvas, gpu.device, !pacer.isSoftware), pacer, init);
  }

  get camera(): CameraState {
    return this.shot.lens.camera;
  }

  get options(): ViewOptions {
    return this.shot.options;
  }

  /** Of the scene, in world units. */
  get bounds(): Box | null {
    return this.shot.scene.bounds;
  }

  get view(): ViewInfo {
    return this.shot.lens.info;
  }

  /** Of the picture on the canvas. */
  get legends(): readonly Legend[] {
    return this.shownLegends;
  }

  /** Returns a function that stops listening. */
  on<Name extends keyof ViewportEvents>(name: Name, listener: (value: ViewportEvents[Name]) => void): () => void {
    return this.events.on(name, listener as never);
  }

  /** Takes handles of its own. The first scene that has anything in it is framed. */
  setScene(scene: Scene): void {
    const old = this.shot.scene;
    if (old.shows(scene)) return;
    this.shot = { ...this.shot, scene: new HeldScene(scene) };
    dispose(old);
    this.loop.invalidate('picture');
    if (!this.isFramed) this.frame();
  }

  /** Shows these in place of all before them. A pick names a grid by its place among the grids: `'0'`, `'1'` and so on. */
  show(...subjects: (Grid | PointCloud)[]): void {
    const grids = subjects.filter((subject) => subject instanceof Grid).map((grid, at) => ({ id: `${at}`, grid }));
    const clouds = subjects.filter((subject) => subject instanceof PointCloud);
    if (grids.length + clouds.length < subjects.length) throw new InputError('A viewer shows grids and point clouds.');
    this.setOptions({ layers: { points: clouds.length > 0 } });
    this.setScene({ grids, clouds });
  }

  setOptions(changes: OptionChanges): void {
    const old = this.options;
    const options = { ...old, ...changes, layers: { ...old.layers, ...changes.layers } };
    const changed = (Object.keys(old) as (keyof ViewOptions)[]).filter((name) => !dequal(old[name], options[name]));
    if (changed.length === 0) return;
    this.shot = { ...this.shot, options };
    this.loop.invalidate(changed.every((name) => GIZMO_OPTIONS.includes(name)) ? 'gizmos' : 'picture');
    if (changed.includes('up') || changed.includes('orthographic')) this.resize();
  }

  setCamera(change: Partial<CameraState>): void {
    const lens = this.shot.lens.with(change);
    if (!dequal(lens.camera, this.camera)) this.setLens(lens);
  }

  frame(box: Box | null = this.bounds): void {
    if (!box) return;
    this.isFramed = true;
    this.setCamera(framing(this.shot.lens, box));
  }

  look(view: AxisView): void {
    this.setCamera(AXIS_VIEWS[view]);
  }

  setTool(tool: PointerTool | null): void {
    if (tool !== this.tool) this.controls.cancelTool();
    this.tool = tool;
  }

  /** Leaves the GPU to a build, each of whose round trips would otherwise wait behind a frame. */
  pauseRefining(isPaused: boolean): void {
    this.loop.pauseRefining(isPaused);
  }

  /** Resolves once the canvas shows the latest state, on a slow GPU perhaps at a lower resolution. */
  settled(): Promise<void> {
    return this.loop.until('settled');
  }

  /** Resolves once the picture is as good as it will get. */
  refined(): Promise<void> {
    return this.loop.until('refined');
  }

  /** The voxel under a point. */
  async pick(point: ScreenPoint, { grid, reach }: PickOptions = {}): Promise<Pick | null> {
    using scene = new HeldScene({ grids: grid ? [{ id: '', grid }] : this.shot.scene.grids });
    return await pickVoxel(this.gpu, { ...this.shot, scene }, point, reach);
  }

  ray(point: ScreenPoint): Ray {
    return this.shot.lens.ray(point);
  }

  /** Null behind the camera. */
  project(world: Vec3): ScreenPoint | null {
    return this.shot.lens.project(world);
  }

  /** Column-major and float64, from the world to WebGPU's clip space. */
  viewProjection(): number[] {
    return this.shot.lens.viewProjection();
  }

  /** The refined picture as a PNG, with its legends and its scale, whose lengths are in `unit`. */
  async screenshot({ unit = '' } = {}): Promise<Blob> {
    const [{ annotated }] = await Promise.all([import('./annotate'), this.refined()]);
    // A WebGPU canvas can be read only in the task that drew it.
    this.loop.present();
    return annotated(this.canvas, this.shot, this.legends, unit).convertToBlob();
  }

  /** The middle of the picture as it now is, as the data URL of a small JPEG. */
  async thumbnail({ width, height }: { readonly width: number; readonly height: number }): Promise<string> {
    this.loop.present();
    const { canvas } = this;
    const scale = Math.max(width / canvas.width, height / canvas.height);
    const [wide, high] = [canvas.width * scale, canvas.height * scale];
    const small = Object.assign(document.createElement('canvas'), { width, height });
    // Scaling a bitmap leaves the page's thread free while the GPU finishes.
    const options = { resizeWidth: Math.ceil(wide), resizeHeight: Math.ceil(high), resizeQuality: 'medium' } as const;
    const bitmap = await createImageBitmap(canvas, options);
    small.getContext('2d', { willReadFrequently: true })?.drawImage(bitmap, (width - wide) / 2, (height - high) / 2);
    bitmap.close();
    return small.toDataURL('image/jpeg');
  }

  [Symbol.dispose](): void {
    this.resizing.disconnect();
    [this.controls, this.loop, this.stage, this.shot.scene].forEach(dispose);
    this.shot = { ...this.shot, scene: new HeldScene({}) };
  }

  private get pixelRatio(): number {
    const { width, height } = this.shot.lens;
    return Math.min(devicePixelRatio, this.pacer.isSoftware ? 1 : 2, pictureScale(this.gpu, width, height));
  }

  private get resolution(): { width: number; height: number } {
    const scale = (length: number) => Math.max(Math.floor(length * this.pixelRatio), 1);
    return { width: scale(this.shot.lens.width), height: scale(this.shot.lens.height) };
  }

  private resize(): void {
    const { lens, options } = this.shot;
    // A hidden canvas has no size, and keeps the one that it had.
    const [width, height] = [this.canvas.clientWidth || lens.width, this.canvas.clientHeight || lens.height];
    const isSame = width === lens.width && height === lens.height && options === lens.options;
    if (!isSame) this.setLens(new Lens(lens.camera, options, width, height));
  }

  private setLens(lens: Lens): void {
    this.shot = { ...this.shot, lens };
    this.loop.invalidate('picture');
    this.events.emit('view', lens.info);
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
        const dragTo = box && grabCropHandle(this.shot.lens, box, pointer);
        grab = box && dragTo ? { box, dragTo } : undefined;
        return grab !== undefined;
      },
      drag: (pointer) => show(grab?.dragTo(pointer), false),
      up: (pointer) => show(grab?.dragTo(pointer), true),
      cancel: () => show(grab?.box, true),
    };
  }
}
