import {
  AlwaysDepth,
  LinearSRGBColorSpace,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PlaneGeometry,
  Renderer,
  Scene,
  WebGPUBackend,
  WebGPUCoordinateSystem,
} from 'three/webgpu';
import { dispose } from '../base/disposable';
import { Backdrop } from './backdrop';
import type { Shot } from './frame';
import type { Gizmos } from './gizmos';
import { FAR, HALF_HEIGHT, type Lens, NEAR } from './lens';
import type { Picture } from './renderer';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

async function createRenderer(canvas: Canvas, device: GPUDevice, antialias: boolean): Promise<Renderer> {
  const parameters = { canvas, device, antialias, alpha: false };
  // `WebGPURenderer` would add a WebGL fallback, which could not show the engine's textures, and lights.
  const renderer = new Renderer(new WebGPUBackend(parameters), parameters);
  // The picture is already sRGB, and this spares three.js a pass to convert it.
  renderer.outputColorSpace = LinearSRGBColorSpace;
  // The engine reports faults and loss of the device.
  renderer.onDeviceLost = () => {};
  const handler = device.onuncapturederror;
  await renderer.init();
  device.onuncapturederror = handler;
  return renderer;
}

/** The three.js side: puts a picture and the gizmos on the canvas, on the engine's device. */
export class Stage implements Disposable {
  private readonly scene = new Scene();
  private gizmos: Gizmos | undefined;
  private samples: Gizmos | undefined;
  private readonly perspective = new PerspectiveCamera((Math.atan(HALF_HEIGHT) * 360) / Math.PI, 1, NEAR, FAR);
  private readonly orthographic = new OrthographicCamera(-1, 1, HALF_HEIGHT, -HALF_HEIGHT, -FAR, FAR);
  private readonly plane = new PlaneGeometry(2, 2);
  private backdrop: Backdrop | undefined;
  private size = '';

  /** Multisampling costs more than marching the picture does, and only gizmos gain from it. */
  private constructor(private readonly renderers: { readonly plain: Renderer; readonly withGizmos: Renderer }) {}

  static async create(canvas: Canvas, device: GPUDevice, antialias: boolean): Promise<Stage> {
    const plain = await createRenderer(canvas, device, false);
    return new Stage({ plain, withGizmos: await createRenderer(canvas, device, antialias) });
  }

  get hasGizmos(): boolean {
    return this.gizmos !== undefined;
  }

  /** A first picture has none, and need not wait for their code. */
  async loadGizmos(): Promise<void> {
    const { Gizmos } = await import('./gizmos');
    this.scene.add((this.gizmos ??= new Gizmos()).group);
  }

  /** three.js keeps a pipeline only while something uses it, so one gizmo of each kind stays, out of the scene. */
  async compileGizmos(): Promise<void> {
    const [{ Gizmos }] = await Promise.all([import('./gizmos'), this.loadGizmos()]);
    const { withGizmos } = this.renderers;
    await withGizmos.compileAsync(this.scene, this.perspective);
    await withGizmos.compileAsync((this.samples ??= Gizmos.ofEachKind()).group, this.perspective, this.scene);
  }

  show(picture: Picture, shot: Shot, pixelRatio: number): void {
    const { lens } = shot;
    const size = [lens.width, lens.height, pixelRatio].join();
    if (size !== this.size) {
      this.size = size;
      for (const renderer of Object.values(this.renderers)) {
        renderer.setPixelRatio(pixelRatio);
        renderer.setSize(lens.width, lens.height, false);
      }
    }
    const camera = this.cameraFor(lens);
    (this.backdrop ??= this.addBackdrop(picture)).update(picture, camera, 1);
    this.gizmos?.update(shot);
    const showsGizmos = this.gizmos?.group.children.some(({ visible }) => visible);
    this.renderers[showsGizmos ? 'withGizmos' : 'plain'].render(this.scene, camera);
  }

  [Symbol.dispose](): void {
    [this.backdrop, this.gizmos, this.samples].forEach(dispose);
    this.plane.dispose();
    for (const renderer of Object.values(this.renderers)) void renderer.dispose();
  }

  private addBackdrop(picture: Picture): Backdrop {
    const backdrop = new Backdrop(picture);
    backdrop.material.depthFunc = AlwaysDepth;
    this.scene.add(Object.assign(new Mesh(this.plane, backdrop.material), { frustumCulled: false, renderOrder: -1 }));
    return backdrop;
  }

  private cameraFor(lens: Lens): PerspectiveCamera | OrthographicCamera {
    const aspect = lens.width / lens.height;
    this.perspective.aspect = aspect;
    this.orthographic.left = -(this.orthographic.right = HALF_HEIGHT * aspect);
    const camera = lens.orthographic ? this.orthographic : this.perspective;
    camera.coordinateSystem = WebGPUCoordinateSystem;
    camera.up.set(...lens.up);
    camera.lookAt(...lens.forward);
    camera.updateProjectionMatrix();
    return camera;
  }
}
