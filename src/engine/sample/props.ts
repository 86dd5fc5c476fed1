import type { Vec3 } from '../../base/vec3';
import { blend, LAS_CLASS, type Scatter, SPACING } from './scatter';

const BARK: Vec3 = [104, 72, 48];
const WHITE: Vec3 = [244, 238, 226];
const RED: Vec3 = [214, 58, 48];
const SLATE: Vec3 = [52, 62, 82];
const LAMP: Vec3 = [255, 222, 110];

export function pine(scatter: Scatter, [x, y, z]: Vec3): void {
  const height = scatter.random(5.5, 9);
  const green = blend([22, 92, 70], [52, 128, 66], scatter.random());
  scatter.turn([x, y, z - 0.5], 2, LAS_CLASS.tree, () => [0.25, BARK]);
  scatter.turn([x, y, z + 1.2], height, LAS_CLASS.tree, (share) => {
    const tier = (share * 4) % 1;
    return [height * 0.25 * (1 - share) * (1 - 0.35 * tier), blend(green, [120, 176, 96], 0.35 * (1 - tier))];
  });
}

export function broadleaf(scatter: Scatter, [x, y, z]: Vec3, leaves: Vec3): void {
  const size = scatter.random(1.5, 2.3);
  scatter.turn([x, y, z - 0.5], 2 * size, LAS_CLASS.tree, () => [0.3, BARK]);
  for (let crown = 0; crown < 3; crown++) {
    const radius = size * scatter.random(0.7, 1);
    const foot: Vec3 = [x + scatter.random(-1, 1), y + scatter.random(-1, 1), z + size * scatter.random(1, 1.6)];
    scatter.turn(foot, 1.7 * radius, LAS_CLASS.tree, (share) => [
      2 * radius * Math.sqrt(share * (1 - share)),
      blend(leaves, WHITE, 0.22 * share),
    ]);
  }
}

export function lighthouse(scatter: Scatter, [x, y, z]: Vec3): void {
  const { building } = LAS_CLASS;
  scatter.turn([x, y, z - 2], 20, building, (share) => [3.2 - 1.3 * share, Math.floor(share * 6) % 2 ? WHITE : RED]);
  scatter.turn([x, y, z + 17.5], 1, building, (share) => [1.9 + 1.2 * share, SLATE]);
  scatter.turn([x, y, z + 18.5], 0.5, building, (share) => [3.1 - 1.6 * share, SLATE]);
  scatter.turn([x, y, z + 19], 2.5, building, () => [1.5, LAMP]);
  scatter.turn([x, y, z + 21.5], 2.5, building, (share) => [2.2 * (1 - share), RED]);
}

/** With its ridge along x, or along y if `turned`. */
export function cottage(scatter: Scatter, [x, y, z]: Vec3, roof: Vec3, turned: boolean): void {
  const [length, width, eaves] = [3.5, 2.5, 3];
  const put = (u: number, v: number, height: number, color: Vec3) =>
    scatter.point(x + (turned ? v : u), y + (turned ? u : v), z + height, color, LAS_CLASS.building);
  for (let u = -length - 0.5; u <= length + 0.5; u += SPACING) {
    for (let v = -width - 0.5; v <= width + 0.5; v += SPACING) {
      const ridge = eaves + width - Math.abs(v);
      put(u, v, ridge, roof);
      put(u, v, ridge + 0.4, roof);
      if (Math.max(Math.abs(u) - length, Math.abs(v) - width) !== 0) continue;
      const along = Math.abs(Math.abs(u) === length ? v * 1.4 : u);
      for (let height = -2; height < ridge; height += SPACING) {
        put(u, v, height, Math.abs(along - 1.6) < 0.6 && Math.abs(height - 1.5) < 0.6 ? SLATE : WHITE);
      }
    }
  }
}

export function balloon(scatter: Scatter, [x, y, z]: Vec3): void {
  const stripes: Vec3[] = [RED, LAMP, WHITE, [40, 150, 190]];
  scatter.turn([x, y, z], 1, LAS_CLASS.building, () => [0.8, BARK]);
  scatter.turn([x, y, z + 1], 1.5, LAS_CLASS.building, () => [0, SLATE]);
  scatter.turn([x, y, z + 2.5], 11, LAS_CLASS.building, (share) => [
    9.4 * Math.sqrt(share ** 1.6 * (1 - share ** 1.6)),
    stripes[Math.floor(share * 9) % stripes.length],
  ]);
}
