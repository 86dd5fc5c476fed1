import { ivec2, positionGeometry, screenUV, texture, textureLoad, uniform, vec4 } from 'three/tsl';
import {
  type Camera,
  ExternalTexture,
  FloatType,
  LinearFilter,
  NearestFilter,
  NodeMaterial,
  RedFormat,
  Vector2,
  Vector4,
} from 'three/webgpu';
import type { Picture } from './renderer';

/** Beyond any far plane, and small enough that a projection cannot overflow on it. */
const MAX_DEPTH = 1e12;

function wrap({ color, depth }: Picture) {
  const common = { generateMipmaps: false };
  const nearest = { minFilter: NearestFilter, magFilter: NearestFilter, format: RedFormat, type: FloatType };
  return {
    color: Object.assign(new ExternalTexture(color), common, { minFilter: LinearFilter, magFilter: LinearFilter }),
    depth: Object.assign(new ExternalTexture(depth), common, nearest),
  };
}

/** Puts a picture, with its depth, on a plane two units wide, so that what three.js draws passes behind voxels. */
export class Backdrop implements Disposable {
  readonly material = new NodeMaterial();
  /** In premultiplied sRGB. */
  readonly color;
  private readonly depth;
  private readonly size = uniform(new Vector2());
  /** Clip z and w, each as a slope and an offset in depth. */
  private readonly clip = uniform(new Vector4());

  constructor(private picture: Picture) {
    const textures = wrap(picture);
    this.color = texture(textures.color, screenUV);
    this.depth = textureLoad(textures.depth, ivec2(screenUV.mul(this.size)));
    const depth = this.depth.r.clamp(-MAX_DEPTH, MAX_DEPTH);
    const { x, y, z, w } = this.clip;
    this.material.vertexNode = vec4(positionGeometry.xy, 0, 1);
    this.material.colorNode = this.color;
    this.material.depthNode = depth.mul(x).add(y).div(depth.mul(z).add(w).max(1e-9)).saturate();
  }

  /** `unit` is the length, in the camera's space, of the picture's depth 1. */
  update(picture: Picture, { projectionMatrix: { elements } }: Camera, unit: number): void {
    if (picture !== this.picture) {
      this.releaseTextures();
      ({ color: this.color.value, depth: this.depth.value } = wrap(picture));
      this.picture = picture;
    }
    this.size.value.set(picture.depth.width, picture.depth.height);
    this.clip.value.set(-elements[10] * unit, elements[14], -elements[11] * unit, elements[15]);
  }

  [Symbol.dispose](): void {
    this.releaseTextures();
    this.material.dispose();
  }

  private releaseTextures(): void {
    this.color.value.dispose();
    this.depth.value.dispose();
  }
}
