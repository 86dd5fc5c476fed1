import { ivec2, positionGeometry, screenUV, texture, textureLoad, uniform, vec4 } from 'three/tsl';
import {
  AlwaysDepth,
  ExternalTexture,
  FloatType,
  LinearFilter,
  LinearSRGBColorSpace,
  Mesh,
  NearestFilter,
  NodeMaterial,
  OrthographicCamera,
  PerspectiveCamera,
  PlaneGeometry,
  RedFormat,
  Renderer,
  Scene,
  Vector2,
  Vector4,
  WebGPUBackend,
  WebGPUCoordinateSystem,
} from 'three/webgpu';
import { dispose } from '../base/disposable';
import type { Shot } from './frame';
import { Gizmos } from './gizmos';
import { FAR, HALF_HEIGHT, type Lens, NEAR } from './lens';
import type { Picture } from './renderer';

function wrap({ color, depth }: Picture) {
  const common = { generateMipmaps: false };
  const nearest = { minFilter: NearestFilter, magFilter: NearestFilter, format: RedFormat, type: FloatType };
  return {
    color: Object.assign(new ExternalTexture(color), common, { minFilter: LinearFilter, magFilter: LinearFilter }),
    depth: Object.assign(new ExternalTexture(depth), common, nearest),
  };
}

/** The picture as a full-screen surface that has depth, so that gizmos pass behind voxels. */
class Backdrop implements Disposable {
  readonly mesh = new Mesh(new PlaneGeometry(2, 2), new NodeMaterial());
  private readonly size = uniform(new Vector2());
  /** Clip z and w, each as a slope and an offset in depth. */
  private readonly clip = uniform(new Vector4());
  private readonly color;
  private readonly depth;

  constructor(private picture: Picture) {
    const textures = wrap(picture);
    this.color = texture(textures.color, screenUV);
    this.depth = textureLoad(textures.depth, ivec2(screenUV.mul(this.size)));
    const depth = this.depth.r.clamp(-FAR, FAR);
    const { x, y, z, w } = this.clip;
    const { material } = Object.assign(this.mesh, { frustumCulled: false, renderOrder: -1 });
    material.vertexNode = vec4(positionGeometry.xy, 0, 1);
    material.colorNode = this.color;
    material.depthNode = depth.mul(x).add(y).div(depth.mul(z).add(w).max(1e-9)).saturate();
    material.depthFunc = AlwaysDepth;
  }

  update(picture: Picture, { depthMap, orthographic }: Lens): void {
    if (picture !== this.picture) {
      this.releaseTextures();
      ({ color: this.color.value, depth: this.depth.value } = wrap(picture));
      this.picture = picture;
    }
    this.size.value.set(picture.depth.width, picture.depth.height);
    this.clip.value.set(depthMap.slope, depthMap.offset, Number(!orthographic), Number(orthographic));
  }

  [Symbol.dispose](): void {
    this.releaseTextures();
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }

  private releaseTextures(): void {
    this.color.value.dispose();
    this.depth.value.dispose();
  }
}

async function createRenderer(canvas: HTMLCanvasElement, device: GPUDevice, antialias: boolean): Promise<Renderer> {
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
  private readonly gizmos = new Gizmos();
  private readonly perspective = new PerspectiveCamera((Math.atan(HALF_HEIGHT) * 360) / Math.PI, 1, NEAR, FAR);
  private readonly orthographic = new OrthographicCamera(-1, 1, HALF_HEIGHT, -HALF_HEIGHT, -FAR, FAR);
  private backdrop: Backdrop | undefined;
  private size = '';

  /** Multisampling costs more than marching the picture does, and only gizmos gain from it. */
  private constructor(private readonly renderers: { readonly plain: Renderer; readonly withGizmos: Renderer }) {
    this.scene.add(this.gizmos.group);
  }

  static async create(canvas: HTMLCanvasElement, device: GPUDevice, antialias: boolean): Promise<Stage> {
    const plain = await createRenderer(canvas, device, false);
    return new Stage({ plain, withGizmos: await createRenderer(canvas, device, antialias) });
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
    if (!this.backdrop) this.scene.add((this.backdrop = new Backdrop(picture)).mesh);
    this.backdrop.update(picture, lens);
    this.gizmos.update(shot);
    const hasGizmos = this.gizmos.group.children.some(({ visible }) => visible);
    this.renderers[hasGizmos ? 'withGizmos' : 'plain'].render(this.scene, this.cameraFor(lens));
  }

  [Symbol.dispose](): void {
    [this.backdrop, this.gizmos].forEach(dispose);
    for (const renderer of Object.values(this.renderers)) void renderer.dispose();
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
