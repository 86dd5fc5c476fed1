import { dequal } from 'dequal/lite';
import { sRGBTransferEOTF, vec4 } from 'three/tsl';
import {
  type Camera,
  Mesh,
  type Node,
  PlaneGeometry,
  type Renderer as SceneRenderer,
  Vector2,
  Vector3,
} from 'three/webgpu';
import { dispose } from '../base/disposable';
import { type Vec3, ZERO } from '../base/vec3';
import type { Engine } from '../engine/engine';
import { isSoftware } from '../gpu/device';
import type { Gpu } from '../gpu/gpu';
import { type Affine, composed, IDENTITY } from '../model/placement';
import type { Grid } from '../tree/grid';
import { Backdrop } from './backdrop';
import { Coloring } from './coloring';
import type { Shot } from './frame';
import { Lens } from './lens';
import { HOME } from './moves';
import { Pacer } from './pacer';
import { type Picture, pictureScale, Renderer } from './renderer';
import { HeldScene } from './scene';
import { Surveys } from './surveys';
import { DEFAULT_OPTIONS, type OptionChanges, type ViewOptions } from './types';
import { along, centreOf, minus, sizeOf } from './vectors';

export type GridObjectOptions = Pick<
  OptionChanges,
  'colorBy' | 'component' | 'range' | 'colorMap' | 'style' | 'density' | 'shadows' | 'section' | 'up'
>;

function lensOf(camera: Camera, { bounds }: HeldScene, { up }: ViewOptions, width: number, height: number): Lens {
  const column = (index: number) => new Vector3().setFromMatrixColumn(camera.matrixWorld, index);
  const [eye, back] = [column(3).toArray(), column(2).normalize().toArray()];
  const forward = minus(ZERO, back);
  // Any length of about the scene's size will do as the unit of view space.
  const distance = bounds ? Math.hypot(...minus(centreOf(bounds), eye)) + Math.hypot(...sizeOf(bounds)) : 1;
  const { elements } = camera.projectionMatrix;
  const orthographic = elements[15] === 1;
  const halfHeight = 1 / elements[5] / (orthographic ? distance : 1);
  const optics = {
    right: column(0).normalize().toArray(),
    up: column(1).normalize().toArray(),
    forward,
    halfHeight,
    shift: orthographic ? ([elements[12], elements[13]] as const) : ([-elements[8], -elements[9]] as const),
  } as const;
  const yaw = Math.atan2(back[0], up === 'y' ? back[2] : -back[1]);
  return new Lens(
    { target: along(eye, forward, distance), distance, yaw, pitch: 0 },
    { up, orthographic },
    width,
    height,
    optics,
  );
}

/**
 * Grids in a three.js scene, whose `WebGPURenderer` must have the engine's device. They are marched anew whenever the
 * scene is rendered from another view, and hide and are hidden by its other objects.
 */
export class GridObject extends Mesh implements Disposable {
  private readonly gpu: Gpu;
  private readonly marcher: Renderer;
  private readonly surveys: Surveys;
  private readonly pacer: Pacer;
  private readonly backdrop: Backdrop;
  private shown = { scene: new HeldScene({}), options: DEFAULT_OPTIONS };
  private requests = 0;
  /** What the last picture was of, and how many samples it has. */
  private last: { readonly view: unknown; readonly samples: number; readonly picture: Picture } | undefined;

  constructor({ gpu }: Pick<Engine, 'gpu'>) {
    super(new PlaneGeometry(2, 2));
    this.gpu = gpu;
    this.marcher = new Renderer(gpu);
    this.surveys = new Surveys(gpu);
    this.pacer = new Pacer(isSoftware(gpu.device));
    this.backdrop = new Backdrop(this.marcher.texturesFor(1, 1));
    const { color, material } = this.backdrop;
    material.colorNode = vec4(sRGBTransferEOTF(color.rgb.div(color.a.max(1e-3)).saturate()) as Node<'vec3'>, color.a);
    this.material = Object.assign(material, { transparent: true, alphaTest: 1e-3, fog: false });
    this.frustumCulled = false;
  }

  /** Takes handles of its own. They replace the earlier grids once the ranges of their colours are known. */
  async show(grids: Grid | readonly Grid[], changes: GridObjectOptions = {}): Promise<void> {
    const request = ++this.requests;
    const options = { ...DEFAULT_OPTIONS, up: 'y' as const, ...changes, sky: false };
    using scene = new HeldScene({ grids: [grids].flat().map((grid, index) => ({ id: `${index}`, grid })) });
    await new Coloring({ scene, options, lens: new Lens(HOME, options, 1, 1) }, this.surveys).survey();
    if (request !== this.requests) return;
    dispose(this.shown.scene);
    this.shown = { scene: new HeldScene(scene), options };
    this.last = undefined;
  }

  override onBeforeRender(sceneRenderer: unknown, _: unknown, camera: Camera): void {
    const renderer = sceneRenderer as SceneRenderer;
    const target = renderer.getRenderTarget() ?? renderer.getDrawingBufferSize(new Vector2());
    const scale = Math.min(pictureScale(this.gpu, target.width, target.height), 1);
    const [width, height] = [target.width, target.height].map((length) => Math.max(Math.floor(length * scale), 1));
    using scene = this.placedScene();
    const { options } = this.shown;
    const lens = lensOf(camera, scene, options, width, height);
    const view = [
      width,
      height,
      ...[this.matrixWorld, camera.matrixWorld, camera.projectionMatrix].flatMap(({ elements }) => elements),
    ];
    const kept = dequal(view, this.last?.view) ? this.last : undefined;
    const samples = kept?.samples ?? 0;
    this.last =
      kept && samples >= this.pacer.samples
        ? kept
        : { view, samples: samples + 1, picture: this.draw({ scene, options, lens }, samples) };
    this.backdrop.update(this.last.picture, camera, lens.camera.distance);
  }

  /** It has no triangles for three.js's `Raycaster` to meet. Use `engine.raycast`. */
  override raycast(): void {}

  [Symbol.dispose](): void {
    this.requests++;
    this.removeFromParent();
    this.geometry.dispose();
    [this.backdrop, this.marcher, this.shown.scene].forEach(dispose);
  }

  private placedScene(): HeldScene {
    const { elements } = this.matrixWorld;
    const matrix = IDENTITY.matrix.map((_, at) => elements[4 * (at % 3) + Math.floor(at / 3)]);
    const toWorld: Affine = { matrix, translation: elements.slice(12, 15) as unknown as Vec3 };
    using stack = new DisposableStack();
    const placed = (grid: Grid) => stack.use(grid.with({ placement: composed(toWorld, grid.placement ?? IDENTITY) }));
    return new HeldScene({ grids: this.shown.scene.grids.map(({ id, grid }) => ({ id, grid: placed(grid) })) });
  }

  private draw(shot: Shot, sample: number): Picture {
    const quality = { ...this.pacer.full(shot, shot.lens.width, shot.lens.height), sample };
    const steps = this.marcher.draw({ ...shot, quality }, new Coloring(shot, this.surveys));
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      this.gpu.flush();
    }
  }
}
