import { pause } from '../../base/pause';
import type { Vec3 } from '../../base/vec3';
import type { PointSource } from '../../model/points';
import { balloon, broadleaf, cottage, lighthouse, pine } from './props';
import { blend, hash, LAS_CLASS, mix, noise, Scatter, smoothstep, SPACING } from './scatter';

const RADIUS = 50;
/** Off the round numbers, so that no point of the raster lies on a voxel's face. */
const START = 0.03 - 1.1 * RADIUS;
const ROWS_BETWEEN_PAUSES = 32;
const SIDE = Math.ceil((-2 * START) / SPACING);
const LIGHTHOUSE = [36, 8] as const;
const COTTAGES = [
  [-18, -22],
  [-29, -14],
  [-8, -33],
  [-22, -33],
  [21, 2],
] as const;
const ROOFS: readonly Vec3[] = [
  [206, 84, 52],
  [58, 116, 168],
  [226, 150, 50],
];
const LEAVES: readonly Vec3[] = [
  [240, 140, 170],
  [238, 148, 40],
  [116, 172, 56],
  [214, 78, 48],
  [242, 196, 60],
];
const STRATA: readonly Vec3[] = [
  [150, 100, 66],
  [196, 138, 88],
  [170, 106, 74],
  [214, 168, 116],
  [128, 92, 84],
];

/** Several times faster than `Math.hypot`. */
const length = (x: number, y: number) => Math.sqrt(x * x + y * y);

/** A function of the plane, evaluated once at each point of the scan's raster. */
class Raster {
  private readonly values = new Float64Array(SIDE * SIDE).fill(NaN);

  constructor(private readonly field: (x: number, y: number) => number) {}

  at(x: number, y: number): number {
    const i = Math.round((x - START) / SPACING);
    const j = Math.round((y - START) / SPACING);
    const known = this.values[j * SIDE + i];
    return Number.isNaN(known)
      ? (this.values[j * SIDE + i] = this.field(START + i * SPACING, START + j * SPACING))
      : known;
  }

  slope(x: number, y: number): number {
    return length(this.at(x + 0.5, y) - this.at(x - 0.5, y), this.at(x, y + 0.5) - this.at(x, y - 0.5));
  }
}

/** A mountain, a lake and its river, on a rock that floats. Water lies at height 0. */
class Land {
  readonly top = new Raster((x, y) => this.height(x, y));
  readonly bottom = new Raster((x, y) => this.underside(x, y));

  constructor(private readonly seed: number) {}

  /** 1 in the middle, 0 on the rim and negative beyond it. */
  inland(x: number, y: number): number {
    return 1 - length(x, y) / (RADIUS * mix(0.86, 1.04, noise(this.seed, x / 17, y / 17)));
  }

  height(x: number, y: number): number {
    const { seed } = this;
    const peak = (cx: number, cy: number, width: number) => Math.exp(-((length(x - cx, y - cy) / width) ** 1.5));
    const crags = 1 - Math.abs(2 * noise(seed + 1, x / 9, y / 9) - 1) + 0.35 * noise(seed + 2, x / 3, y / 3);
    const mountains =
      (30 * peak(-14, 20, 15) + 17 * peak(10, 29, 10) + 4 * peak(...LIGHTHOUSE, 9)) * (0.75 + 0.3 * crags);
    const meadow = 1 + 2.5 * noise(seed + 3, x / 14, y / 14);
    const river = y < -8 ? Math.abs(x - 5 + 0.42 * (y + 8) - 3 * Math.sin(y / 6)) + 6.5 : Infinity;
    const water = Math.min(length(x - 4, (y + 9) * 1.25) * mix(0.6, 0.85, noise(seed + 4, x / 7, y / 7)), river);
    return mix(-2, meadow + mountains, smoothstep(5, 15, water));
  }

  underside(x: number, y: number): number {
    const spikes = noise(this.seed + 5, x / 7, y / 7) + 0.3 * noise(this.seed + 6, x / 2.5, y / 2.5);
    return -4 - 26 * Math.max(this.inland(x, y), 0) ** 0.75 * (0.6 + 0.5 * spikes);
  }

  cover(x: number, y: number, height: number, slope: number): Vec3 {
    const patch = noise(this.seed + 7, x / 6, y / 6);
    const grass = blend([82, 152, 62], [158, 196, 76], patch);
    const shore = blend([232, 212, 156], grass, smoothstep(0.4, 1, height));
    const rock = blend(
      shore,
      blend([112, 110, 122], [156, 148, 146], patch),
      smoothstep(0.9, 1.3, slope + height / 40),
    );
    return blend(rock, [246, 248, 252], smoothstep(19, 21, height + 4 * patch));
  }

  rock(x: number, y: number, z: number): Vec3 {
    const layer = Math.floor(z / 2 + 1.5 * noise(this.seed + 8, x / 15, y / 15));
    return STRATA[Math.floor(hash(this.seed, layer) * STRATA.length)];
  }
}

function scanColumn(scatter: Scatter, land: Land, x: number, y: number): void {
  const { ground, water } = LAS_CLASS;
  const [height, bottom, slope] = [land.top.at(x, y), land.bottom.at(x, y), land.top.slope(x, y)];
  const isRim = land.inland(x, y) < 0.008;
  const cover = land.cover(x, y, height, slope);
  for (let z = height; z >= height - slope * SPACING; z -= SPACING) scatter.point(x, y, z, cover, ground);
  const ceiling = isRim ? height : bottom + land.bottom.slope(x, y) * SPACING;
  for (let z = bottom; z <= ceiling; z += SPACING) {
    scatter.point(x, y, z, z > height - 1 ? cover : land.rock(x, y, z), ground);
  }
  if (height >= 0) return;
  scatter.point(x, y, 0, blend([104, 214, 216], [30, 128, 196], smoothstep(0, -2, height)), water);
  if (!isRim) return;
  const streak = scatter.random();
  for (let fall = 0; fall < 20 + 10 * streak; fall += SPACING) {
    const outwards = 1.01 + 0.009 * Math.sqrt(fall);
    scatter.point(
      x * outwards,
      y * outwards,
      -fall,
      blend([70, 176, 220], [236, 248, 255], Math.min(0.6 * streak + fall / 40, 1)),
      water,
    );
  }
}

function plant(scatter: Scatter, land: Land): void {
  const taken = [LIGHTHOUSE, ...COTTAGES].map(([x, y]) => ({ x: Number(x), y: Number(y), room: 7 }));
  for (let attempt = 0; attempt < 420; attempt++) {
    const [x, y] = [scatter.random(-RADIUS, RADIUS), scatter.random(-RADIUS, RADIUS)];
    const height = land.height(x, y);
    if (land.inland(x, y) < 0.06 || height < 1.2 || height > 13 || land.top.slope(x, y) > 1.1) continue;
    if (taken.some((other) => length(other.x - x, other.y - y) < other.room)) continue;
    const isPine = height > 4.5;
    taken.push({ x, y, room: isPine ? 3.5 : 6.5 });
    if (isPine) pine(scatter, [x, y, height]);
    else broadleaf(scatter, [x, y, height], LEAVES[attempt % LEAVES.length]);
  }
}

async function scanIsland(seed: number, signal?: AbortSignal): Promise<Scatter> {
  const [scatter, land] = [new Scatter(seed), new Land(seed)];
  for (let y = START, row = 0; y < -START; y += SPACING) {
    if (row++ % ROWS_BETWEEN_PAUSES === 0) await pause(signal);
    for (let x = START; x < -START; x += SPACING) {
      if (land.inland(x, y) >= 0) scanColumn(scatter, land, x, y);
    }
  }
  plant(scatter, land);
  lighthouse(scatter, [...LIGHTHOUSE, land.height(...LIGHTHOUSE)]);
  COTTAGES.forEach(([x, y], index) =>
    cottage(scatter, [x, y, land.height(x, y)], ROOFS[index % ROOFS.length], index % 2 === 1),
  );
  balloon(scatter, [-38, -6, 24]);
  await pause(signal);
  return scatter;
}

/** A generated scan with colour, intensity and classes, in metres. */
export function sampleIsland({ name = 'Sample island', seed = 1 } = {}): PointSource {
  const attributes = { hasColor: true, hasIntensity: true, hasClassification: true };
  return {
    info: { name, format: 'Generated', ...attributes, up: 'z', notices: [] },
    async *batches({ signal } = {}) {
      yield (await scanIsland(seed, signal)).batch();
    },
  };
}
