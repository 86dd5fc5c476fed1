// Seeded clouds. Only + - * / and sqrt are used, so every engine makes the same bytes.

function random(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    let z = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
    return ((z ^ (z >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** A smooth wave of period 2 between -1 and 1. */
function wave(t: number): number {
  const u = t - 2 * Math.floor(t / 2) - 1;
  return 4 * u * (1 - Math.abs(u));
}

/** A bumpy unit sphere around the origin, in random order: the worst case for caches. */
function shell(count: number, seed: number): Float32Array {
  const next = random(seed);
  const xyz = new Float32Array(count * 3);
  for (let i = 0; i < count;) {
    const x = 2 * next() - 1;
    const y = 2 * next() - 1;
    const z = 2 * next() - 1;
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length > 1 || length < 0.1) continue;
    const r = (1 + 0.08 * wave((5 * x) / length) * wave((4 * y) / length) + 0.03 * wave((9 * z) / length)) / length;
    xyz[3 * i] = x * r;
    xyz[3 * i + 1] = y * r;
    xyz[3 * i + 2] = z * r;
    i++;
  }
  return xyz;
}

const WHOLE_TERRAIN = 100_000_000;

/** The first points of 2 km by 1 km of hills and canopy, in scan-line order like airborne lidar. */
function terrain(count: number, seed: number): Float32Array {
  const next = random(seed);
  const xyz = new Float32Array(count * 3);
  const columns = Math.ceil(Math.sqrt(WHOLE_TERRAIN / 2));
  for (let i = 0; i < count; i++) {
    const x = (Math.floor(i / columns) + next()) * (1000 / columns);
    const y = ((i % columns) + next()) * (1000 / columns);
    const canopy = wave(x / 90) * wave(y / 70) > 0.3 && next() < 0.5 ? 18 * next() : 0;
    xyz[3 * i] = x;
    xyz[3 * i + 1] = y;
    xyz[3 * i + 2] = 120 + 60 * wave(x / 700) * wave(y / 450) + 4 * wave(x / 37 + y / 53) + canopy;
  }
  return xyz;
}

/** Uniform noise in a cube: nearly every point gets a leaf of its own. */
function dust(count: number, seed: number): Float32Array {
  const next = random(seed);
  return new Float32Array(count * 3).map(() => 2040 * next());
}

export interface Workload {
  readonly generate: (seed: number) => Float32Array;
  readonly voxelSize: number;
}

export const WORKLOADS: Readonly<Record<string, Workload>> = {
  'shell-100k': { generate: (seed) => shell(100_000, seed), voxelSize: 0.01 },
  'shell-1m': { generate: (seed) => shell(1_000_000, seed), voxelSize: 0.004 },
  'shell-23m': { generate: (seed) => shell(23_000_000, seed), voxelSize: 0.001 },
  'shell-23m-coarse': { generate: (seed) => shell(23_000_000, seed), voxelSize: 0.02 },
  'terrain-100m': { generate: (seed) => terrain(WHOLE_TERRAIN, seed), voxelSize: 0.25 },
  'terrain-30m': { generate: (seed) => terrain(30_000_000, seed), voxelSize: 0.25 },
  'dust-2m': { generate: (seed) => dust(2_000_000, seed), voxelSize: 1 },
};
