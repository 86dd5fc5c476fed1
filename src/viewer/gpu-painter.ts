import { dequal } from 'dequal/lite';
import { createNanoEvents } from 'nanoevents';
import { dispose } from '../base/disposable';
import { isSoftware } from '../gpu/device';
import type { Gpu } from '../gpu/gpu';
import type { Grid } from '../tree/grid';
import type { Shot } from './frame';
import { FrameLoop } from './frame-loop';
import { Lens } from './lens';
import { HOME } from './moves';
import { Pacer } from './pacer';
import type { Goal, Outlook, Painter, PainterEvents, PickOptions } from './painter';
import { pickVoxel } from './pick';
import { FRAME_KERNELS, pictureScale } from './renderer';
import { HeldScene } from './scene';
import { SOLID_KERNELS } from './solids';
import type { Canvas, Stage } from './stage';
import { DEFAULT_OPTIONS, type Legend, type Pick, type Scene, type ScreenPoint } from './types';

export interface GridPickOptions extends PickOptions {
  /** Looks in this grid alone, such as the one from before a stroke began, instead of the scene. */
  readonly grid?: Grid;
}

/** Gizmos are drawn over the picture, which need not be marched again for them. */
function withoutGizmos({ options: { brush, measure, markedVoxel, ...options }, ...rest }: Outlook) {
  return { ...rest, options };
}

/** Grids and points on a canvas. It draws only when something has changed, and needs no DOM. */
export class GpuPainter implements Painter {
  readonly events = createNanoEvents<PainterEvents>();
  private readonly loop: FrameLoop;
  private scene = new HeldScene({});
  private outlook: Outlook = { camera: HOME, options: DEFAULT_OPTIONS, width: 1, height: 1, pixelRatio: 1 };
  private legends: readonly Legend[] = [];

  private constructor(
    private readonly canvas: Canvas,
    private readonly gpu: Gpu,
    private readonly stage: Stage,
    private readonly pacer: Pacer,
  ) {
    this.loop = new FrameLoop(gpu, pacer, {
      current: () => ({ ...this.shot, ...this.resolution }),
      present: (picture, lens) => stage.show(picture, { ...this.shot, lens }, this.pixelRatio),
      failed: (error) => this.events.emit('error', error),
      drawn: (stats, legends) => {
        if (!dequal(legends, this.legends)) this.events.emit('legend', (this.legends = legends));
        this.events.emit('frame', stats);
      },
    });
  }

  static async create(canvas: Canvas, gpu: Gpu): Promise<GpuPainter> {
    const pacer = new Pacer(isSoftware(gpu.device));
    // Side by side. A frame that came sooner would compile them again, one after another.
    const compiled = pacer.isSoftware || gpu.compileAhead([...SOLID_KERNELS, ...FRAME_KERNELS]);
    const [{ Stage }] = await Promise.all([import('./stage'), compiled]);
    return new GpuPainter(canvas, gpu, await Stage.create(canvas, gpu.device, !pacer.isSoftware), pacer);
  }

  /** Takes handles of its own. */
  setScene(scene: Scene): void {
    const old = this.scene;
    if (old.shows(scene)) return;
    this.scene = new HeldScene(scene);
    dispose(old);
    this.loop.invalidate('picture');
    this.events.emit('bounds', this.scene.bounds);
  }

  setOutlook(outlook: Outlook): void {
    const old = this.outlook;
    if (dequal(old, outlook)) return;
    this.outlook = outlook;
    const { brush, measure, markedVoxel, crop, section } = outlook.options;
    if (!this.stage.hasGizmos && (brush || measure || markedVoxel || crop || section))
      this.holdUntil(this.stage.loadGizmos().catch((error: unknown) => this.events.emit('error', error)));
    this.loop.invalidate(dequal(withoutGizmos(old), withoutGizmos(outlook)) ? 'gizmos' : 'picture');
  }

  /** Leaves the GPU to a build, each of whose round trips would otherwise wait behind a frame. */
  pauseRefining(isPaused: boolean): void {
    this.loop.pauseRefining(isPaused);
  }

  /** Puts off drawing, as for a scene whose camera is still to come. */
  holdUntil(ready: Promise<unknown>): void {
    this.loop.holdUntil(ready);
  }

  /** So that the first brush or box need not wait. It takes a picture to have been drawn. */
  compileGizmos(): Promise<void> {
    return this.stage.compileGizmos();
  }

  until(goal: Goal): Promise<void> {
    return this.loop.until(goal);
  }

  async pick(point: ScreenPoint, { grid, reach }: GridPickOptions = {}): Promise<Pick | null> {
    using scene = new HeldScene({ grids: grid ? [{ id: '', grid }] : this.scene.grids });
    return await pickVoxel(this.gpu, { ...this.shot, scene }, point, reach);
  }

  snapshot(options?: ImageBitmapOptions): Promise<ImageBitmap> {
    // A WebGPU canvas can be read only in the task that drew it.
    this.loop.present();
    return createImageBitmap(this.canvas, options);
  }

  [Symbol.dispose](): void {
    [this.loop, this.stage, this.scene].forEach(dispose);
    this.scene = new HeldScene({});
  }

  private get shot(): Shot {
    const { camera, options, width, height } = this.outlook;
    return { scene: this.scene, options, lens: new Lens(camera, options, width, height) };
  }

  private get pixelRatio(): number {
    const { width, height, pixelRatio } = this.outlook;
    return Math.min(pixelRatio, this.pacer.isSoftware ? 1 : 2, pictureScale(this.gpu, width, height));
  }

  private get resolution(): { width: number; height: number } {
    const scale = (length: number) => Math.max(Math.floor(length * this.pixelRatio), 1);
    return { width: scale(this.outlook.width), height: scale(this.outlook.height) };
  }
}
