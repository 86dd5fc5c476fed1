import type { Vec3 } from '../../base/vec3';
import { batchOf } from '../../model/point-batch';
import { ATTRIBUTE_WORDS, type PointBatch } from '../../model/points';

/** Whole centimetres, as in a LAS file, so that the last bits of a sine cannot change a voxel. */
const SCALE = 0.01;

/** The distance between neighbouring points, in metres. */
export const SPACING = 0.25;

export const LAS_CLASS = { ground: 2, shrub: 3, tree: 5, building: 6, water: 9 } as const;

export function hash(seed: number, x: number, y = 0): number {
  let bits = Math.imul(seed, 0x9e3779b1) ^ Math.imul(x, 0x85ebca6b) ^ Math.imul(y, 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

export const mix = (from: number, to: number, share: number): number => from + (to - from) * share;

export function smoothstep(from: number, to: number, value: number): number {
  const share = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return share * share * (3 - 2 * share);
}

export function blend(from: Vec3, to: Vec3, share: number): Vec3 {
  return [mix(from[0], to[0], share), mix(from[1], to[1], share), mix(from[2], to[2], share)];
}

/** Smooth, from 0 to 1, with features about one unit wide. */
export function noise(seed: number, x: number, y: number): number {
  const i = Math.floor(x);
  const j = Math.floor(y);
  const across = smoothstep(0, 1, x - i);
  const near = mix(hash(seed, i, j), hash(seed, i + 1, j), across);
  const far = mix(hash(seed, i, j + 1), hash(seed, i + 1, j + 1), across);
  return mix(near, far, smoothstep(0, 1, y - j));
}

/** Collects coloured points, with colours from 0 to 255. */
export class Scatter {
  private readonly xyz: number[] = [];
  private readonly colors: number[] = [];
  private readonly classes: number[] = [];
  private draws = 0;

  constructor(readonly seed: number) {}

  random(from = 0, to = 1): number {
    return mix(from, to, hash(this.seed, this.draws++, -1));
  }

  point(x: number, y: number, z: number, color: Vec3, lasClass: number): void {
    const light = this.random(0.93, 1.07);
    this.xyz.push(Math.round(x / SCALE), Math.round(y / SCALE), Math.round(z / SCALE));
    for (const value of color) this.colors.push(Math.min(Math.round(value * light), 255));
    this.classes.push(lasClass);
  }

  /** A surface of revolution about a vertical axis. `profile` gives the radius and colour from foot (0) to top (1). */
  turn([x, y, z]: Vec3, height: number, lasClass: number, profile: (share: number) => [number, Vec3]): void {
    for (let share = 0; share <= 1;) {
      const [radius, color] = profile(share);
      const count = Math.max(Math.ceil((2 * Math.PI * radius) / SPACING), 1);
      for (let step = 0; step < count; step++) {
        const angle = (2 * Math.PI * step) / count;
        this.point(x + radius * Math.cos(angle), y + radius * Math.sin(angle), z + share * height, color, lasClass);
      }
      const slope = Math.min(Math.abs(profile(Math.min(share + 0.001, 1))[0] - radius) * 1000, 8 * height);
      share += SPACING / Math.hypot(height, slope);
    }
  }

  batch(): PointBatch {
    const attributes = new Uint32Array(this.classes.length * ATTRIBUTE_WORDS);
    const intensities = new Float32Array(attributes.buffer);
    this.classes.forEach((lasClass, index) => {
      const [red, green, blue] = [this.colors[index * 3], this.colors[index * 3 + 1], this.colors[index * 3 + 2]];
      attributes[index * ATTRIBUTE_WORDS] = (red | (green << 16)) * 257;
      attributes[index * ATTRIBUTE_WORDS + 1] = (blue * 257) | (lasClass << 16);
      intensities[index * ATTRIBUTE_WORDS + 2] = red + 2 * green + blue;
    });
    const xyz = Int32Array.from(this.xyz);
    return { ...batchOf({ format: 'i32', xyz, scale: [SCALE, SCALE, SCALE], offset: [0, 0, 0] }), attributes };
  }
}
